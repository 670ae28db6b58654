#ifndef SINEW_SERVER_TRANSPORT_ADDRESS_H_
#define SINEW_SERVER_TRANSPORT_ADDRESS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "base/files.h"

namespace sinew::server {

// Whether only this machine can reach the address. Refuses what is not host:port or unix:PATH.
absl::StatusOr<bool> IsLocalAddress(const std::string& address);

// The right to a Unix socket's path. gRPC would take over a socket that another daemon holds.
class SocketClaim {
 public:
  // Null for an address that is no Unix socket: the kernel guards those.
  static absl::StatusOr<std::unique_ptr<SocketClaim>> Take(const std::string& address);

  // Once it is bound.
  absl::Status SetMode(int mode) const;

 private:
  SocketClaim(std::string path, std::unique_ptr<SocketLock> lock)
      : path_(std::move(path)), lock_(std::move(lock)) {}

  std::string path_;
  std::unique_ptr<SocketLock> lock_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_TRANSPORT_ADDRESS_H_
