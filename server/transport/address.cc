#include "server/transport/address.h"

#include <absl/strings/numbers.h>
#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <optional>

namespace sinew::server {
namespace {

std::optional<std::string> SocketPath(const std::string& address) {
  if (address.starts_with("unix:///")) return address.substr(7);
  if (address.starts_with("unix:")) return address.substr(5);
  return std::nullopt;
}

bool Answers(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const bool answers =
      connect(probe, reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0 ||
      errno == EAGAIN;
  close(probe);
  return answers;
}

}  // namespace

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

absl::StatusOr<std::unique_ptr<SocketClaim>> SocketClaim::Take(const std::string& address) {
  const std::optional<std::string> path = SocketPath(address);
  if (!path) return nullptr;
  const std::string context = "cannot listen on " + address;
  absl::Status held = absl::UnavailableError(context + ": it is in use by another daemon");
  auto lock = SocketLock::Take(*path);
  if (!lock.ok()) return absl::IsAlreadyExists(lock.status()) ? held : lock.status();
  std::unique_ptr<SocketClaim> claim(new SocketClaim(*path, *std::move(lock)));
  struct stat status {};
  if (lstat(path->c_str(), &status) != 0) return claim;
  if (!S_ISSOCK(status.st_mode)) {
    return absl::FailedPreconditionError(context + ": a file that is not a socket is there");
  }
  if (Answers(*path)) return held;
  return claim;
}

absl::Status SocketClaim::SetMode(int mode) const {
  if (chmod(path_.c_str(), static_cast<mode_t>(mode)) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot set the mode of " + path_);
}

}  // namespace sinew::server
