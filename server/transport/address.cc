#include "server/transport/address.h"

#include <absl/strings/numbers.h>
#include <arpa/inet.h>
#include <netdb.h>
#include <sys/un.h>

#include <array>

namespace sinew::server {
namespace {

Endpoint EndpointBy(int (*get_name)(int, sockaddr*, socklen_t*), int socket) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof(storage);
  return get_name(socket, address, &size) == 0 ? ToEndpoint(*address, size) : Endpoint();
}

}  // namespace

std::optional<std::string> SocketPath(const std::string& address) {
  if (address.starts_with("unix:///")) return address.substr(7);
  if (address.starts_with("unix:")) return address.substr(5);
  return std::nullopt;
}

absl::StatusOr<bool> IsLocalAddress(const std::string& address) {
  if (const std::optional<std::string> path = SocketPath(address)) {
    if (!path->empty() && path->size() < sizeof(sockaddr_un::sun_path)) return true;
    return absl::InvalidArgumentError("the path of " + address + " must have 1 to 107 bytes");
  }
  const std::size_t colon = address.rfind(':');
  int port = 0;
  if (colon == std::string::npos || colon == 0 ||
      !absl::SimpleAtoi(address.substr(colon + 1), &port) || port < 0 || port > 65535) {
    return absl::InvalidArgumentError("'" + address + "' is neither host:port nor unix:PATH");
  }
  const std::string host = address.substr(0, colon);
  in_addr ip{};
  if (inet_pton(AF_INET, host.c_str(), &ip) == 1) return ntohl(ip.s_addr) >> 24U == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

Endpoint ToEndpoint(const sockaddr& address, socklen_t size) {
  std::array<char, NI_MAXHOST> ip{};
  std::array<char, NI_MAXSERV> port{};
  if (address.sa_family == AF_UNIX ||
      getnameinfo(&address, size, ip.data(), ip.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return {};
  }
  Endpoint endpoint{ip.data(), std::stoi(port.data())};
  constexpr std::string_view kMapped = "::ffff:";
  if (endpoint.ip.starts_with(kMapped) && endpoint.ip.find('.') != std::string::npos) {
    endpoint.ip.erase(0, kMapped.size());
  }
  return endpoint;
}

Endpoint OwnEndpoint(int socket) { return EndpointBy(getsockname, socket); }
Endpoint PeerEndpoint(int socket) { return EndpointBy(getpeername, socket); }

void SetSocketOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof(value));
}

}  // namespace sinew::server
