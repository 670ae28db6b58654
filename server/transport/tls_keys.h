#ifndef SINEW_SERVER_TRANSPORT_TLS_KEYS_H_
#define SINEW_SERVER_TRANSPORT_TLS_KEYS_H_

#include <absl/status/status.h>

#include <string>

namespace sinew::server {

// The content of PEM files.
struct TlsKeys {
  // gRPC does not report keys that it cannot use on connections that it is handed.
  absl::Status Check() const;

  std::string certificate;
  std::string private_key;
  std::string client_authority;  // If given, clients must show a certificate that it signed.
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_TRANSPORT_TLS_KEYS_H_
