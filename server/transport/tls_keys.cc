#include "server/transport/tls_keys.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <memory>

namespace sinew::server {
namespace {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

Owned<BIO> PemSource(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free_all};
}

Owned<X509> NextCertificate(const Owned<BIO>& source) {
  return {PEM_read_bio_X509_AUX(source.get(), nullptr, nullptr, nullptr), X509_free};
}

absl::Status TlsFault(const std::string& fault) {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return absl::InvalidArgumentError(reason == nullptr ? fault : fault + ": " + reason);
}

}  // namespace

absl::Status TlsKeys::Check() const {
  const Owned<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  const Owned<BIO> chain = PemSource(certificate);
  bool usable = SSL_CTX_use_certificate(context.get(), NextCertificate(chain).get()) == 1;
  for (Owned<X509> link = NextCertificate(chain); usable && link; link = NextCertificate(chain)) {
    usable = SSL_CTX_add1_chain_cert(context.get(), link.get()) == 1;
  }
  if (!usable) return TlsFault("the TLS certificate cannot be used");
  ERR_clear_error();  // The chain's end counts as one.

  std::string no_passphrase;
  const Owned<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(PemSource(private_key).get(), nullptr, nullptr, no_passphrase.data()),
      EVP_PKEY_free);
  if (SSL_CTX_use_PrivateKey(context.get(), key.get()) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return TlsFault("the TLS key is not the certificate's, or has a passphrase");
  }
  if (!client_authority.empty() && !NextCertificate(PemSource(client_authority))) {
    return TlsFault("the TLS client authority is no certificate");
  }
  return absl::OkStatus();
}

}  // namespace sinew::server
