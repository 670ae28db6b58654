#include "base/token/key_forms.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <openssl/decoder.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/x509.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "base/text.h"

namespace sinew {
namespace {

// Each is too long, or too odd, to turn up in a random secret.
constexpr std::array<std::pair<const char*, const char*>, 13> kFormMarks = {{
    {"\"kty\"", "JWK"},
    {"'kty'", "JWK"},
    {"kty: ", "JWK"},
    {R"(\"kty\")", "JWK"},
    {"ssh-rsa", "SSH"},
    {"ssh-dss", "SSH"},
    {"ssh-ed25519", "SSH"},
    {"ecdsa-sha2-", "SSH"},
    {"BEGIN SSH2", "SSH"},
    {"KeyValue>", "XML"},
    {"PUBLIC KEY", "PEM"},
    {"PRIVATE KEY", "PEM"},
    {"BEGIN CERTIFICATE", "PEM"},
}};

const unsigned char* AsUnsigned(const std::string& bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

bool IsDerKey(const std::string& bytes) {
  EVP_PKEY* key = nullptr;
  const std::unique_ptr<OSSL_DECODER_CTX, decltype(&OSSL_DECODER_CTX_free)> decoder(
      OSSL_DECODER_CTX_new_for_pkey(&key, "DER", nullptr, nullptr, 0, nullptr, nullptr),
      &OSSL_DECODER_CTX_free);
  const unsigned char* data = AsUnsigned(bytes);
  std::size_t size = bytes.size();
  const bool is_key = OSSL_DECODER_from_data(decoder.get(), &data, &size) == 1;
  EVP_PKEY_free(key);
  return is_key;
}

bool IsDerCertificate(const std::string& bytes) {
  const unsigned char* data = AsUnsigned(bytes);
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(
      d2i_X509(nullptr, &data, std::ssize(bytes)), &X509_free);
  return certificate != nullptr;
}

// Only the uncompressed form: one in 256 random secrets of 33 bytes is a compressed point.
bool IsP256Point(const std::string& bytes) {
  const std::unique_ptr<EC_GROUP, decltype(&EC_GROUP_free)> curve(
      EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), &EC_GROUP_free);
  const std::unique_ptr<EC_POINT, decltype(&EC_POINT_free)> point(EC_POINT_new(curve.get()),
                                                                  &EC_POINT_free);
  return bytes.starts_with(POINT_CONVERSION_UNCOMPRESSED) &&
         EC_POINT_oct2point(curve.get(), point.get(), AsUnsigned(bytes), bytes.size(), nullptr) ==
             1;
}

std::optional<std::string> FindPlainForm(const std::string& bytes) {
  for (const auto& [mark, form] : kFormMarks) {
    if (absl::StrContains(bytes, mark)) return form;
  }
  std::optional<std::string> form;
  if (IsDerKey(bytes) || IsDerCertificate(bytes)) form = "DER";
  if (IsP256Point(bytes)) form = "curve point";
  ERR_clear_error();
  return form;
}

}  // namespace

std::optional<std::string> FindForeignKeyForm(const std::string& bytes) {
  std::string text = DecodeText(bytes);
  if (auto form = FindPlainForm(bytes)) return form;
  if (auto form = FindPlainForm(text)) return form;
  std::erase_if(text,
                [](char c) { return absl::ascii_isspace(c) || absl::StrContains("\"':", c); });
  if (std::ranges::all_of(text, absl::ascii_isxdigit)) {
    if (const auto form = FindPlainForm(absl::HexStringToBytes(text))) return "hex " + *form;
  }
  std::string decoded;
  if (absl::Base64Unescape(text, &decoded) || absl::WebSafeBase64Unescape(text, &decoded)) {
    if (const auto form = FindPlainForm(decoded)) return "base64 " + *form;
  }
  return std::nullopt;
}

}  // namespace sinew
