#ifndef SINEW_APPS_VMC_UDP_H_
#define SINEW_APPS_VMC_UDP_H_

#include <absl/status/statusor.h>
#include <sys/socket.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace sinew::vmc {

// An address is HOST:PORT, [IPV6]:PORT, or a bare port on loopback.
class UdpSocket {
 public:
  static absl::StatusOr<std::unique_ptr<UdpSocket>> SendingTo(const std::string& address);
  // Port 0 takes a free one.
  static absl::StatusOr<std::unique_ptr<UdpSocket>> ListeningOn(const std::string& address);
  ~UdpSocket();
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;

  // As numbers: where it sends to, or listens.
  std::string address() const;

  // Never blocks. That nobody listens is no error.
  absl::Status Send(std::string_view datagram) const;
  // None if nothing came in time, or a signal did.
  std::optional<std::string> Receive(std::chrono::milliseconds patience) const;

 private:
  UdpSocket() = default;

  int descriptor_ = -1;
  sockaddr_storage address_{};
  socklen_t address_size_ = 0;
};

}  // namespace sinew::vmc

#endif  // SINEW_APPS_VMC_UDP_H_
