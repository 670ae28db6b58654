#ifndef SINEW_SERVER_TRANSPORT_LISTENING_SOCKET_H_
#define SINEW_SERVER_TRANSPORT_LISTENING_SOCKET_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <vector>

#include "base/files.h"

namespace sinew::server {

// The sockets that listen on one address: a name may stand for both an IPv4 and an IPv6 one.
class ListeningSockets {
 public:
  // Refuses an address that another daemon holds. `unix_mode` says who may use a Unix socket.
  static absl::StatusOr<std::unique_ptr<ListeningSockets>> Open(const std::string& address,
                                                                int unix_mode);
  ~ListeningSockets();
  ListeningSockets(const ListeningSockets&) = delete;
  ListeningSockets& operator=(const ListeningSockets&) = delete;

  // With the port that was chosen for port 0.
  const std::string& address() const { return address_; }
  const std::vector<int>& descriptors() const { return descriptors_; }

 private:
  explicit ListeningSockets(std::string address) : address_(std::move(address)) {}
  absl::Status OpenUnix(const std::string& path, int mode);
  absl::Status OpenTcp();

  std::string address_;
  std::vector<int> descriptors_;
  std::string unix_path_;  // Once the socket there is this one's.
  std::unique_ptr<SocketLock> unix_lock_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_TRANSPORT_LISTENING_SOCKET_H_
