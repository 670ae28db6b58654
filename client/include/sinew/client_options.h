#ifndef SINEW_CLIENT_OPTIONS_H_
#define SINEW_CLIENT_OPTIONS_H_

#include <chrono>
#include <optional>
#include <string>

namespace sinew {

// Certificates and keys are PEM text.
struct TlsOptions {
  std::string authorities;  // Whom to trust; the system's authorities if empty.
  std::string certificate;  // With `private_key`, for a daemon that asks for mutual TLS.
  std::string private_key;
  std::string server_name;  // The name in the daemon's certificate, if not the address's host.
};

struct ClientOptions {
  // host:port or unix:PATH. If empty, $SINEW_SERVER, else the daemon's default address.
  std::string address;
  std::string room = "default";
  std::string token;  // A bearer token, for a daemon that asks for one.
  std::optional<TlsOptions> tls;
  // For one call. Uploads, downloads and calibration get ten times as long.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  // A file that holds the token, in place of `token`. It is read for each call and reconnection,
  // so streams outlast a token that is renewed there before it expires.
  std::string token_file;
};

}  // namespace sinew

#endif  // SINEW_CLIENT_OPTIONS_H_
