#include "server/transport/listening_socket.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <set>

#include "server/transport/address.h"

namespace sinew::server {
namespace {

constexpr int kStreamSocket = SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK;

// Returns -1, with errno set, on a failure.
int ListenAt(const sockaddr* address, socklen_t size) {
  const int listener = socket(address->sa_family, kStreamSocket, 0);
  if (listener < 0) return -1;
  SetSocketOption(listener, SOL_SOCKET, SO_REUSEADDR, 1);
  if (address->sa_family == AF_INET6) SetSocketOption(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (bind(listener, address, size) == 0 && listen(listener, SOMAXCONN) == 0) return listener;
  const int error = errno;
  close(listener);
  errno = error;
  return -1;
}

bool Answers(const sockaddr* address, socklen_t size) {
  const int probe = socket(AF_UNIX, kStreamSocket, 0);
  const bool answers = connect(probe, address, size) == 0 || errno == EAGAIN;
  close(probe);
  return answers;
}

// The numeric addresses that a host stands for.
absl::StatusOr<std::set<std::string>> Resolve(const std::string& host) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &found); error != 0) {
    return absl::UnavailableError(gai_strerror(error));
  }
  std::set<std::string> ips;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    ips.insert(ToEndpoint(*entry->ai_addr, entry->ai_addrlen).ip);
  }
  freeaddrinfo(found);
  return ips;
}

int ListenAt(const Endpoint& endpoint) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  errno = EADDRNOTAVAIL;
  if (getaddrinfo(endpoint.ip.c_str(), absl::StrCat(endpoint.port).c_str(), &hints, &found) != 0) {
    return -1;
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, &freeaddrinfo);
  return ListenAt(found->ai_addr, found->ai_addrlen);
}

// Either wildcard means both IPv6 and IPv4, or IPv4 on a machine that has no other.
int ListenAtEither(const Endpoint& endpoint) {
  if (endpoint.ip != "0.0.0.0" && endpoint.ip != "::") return ListenAt(endpoint);
  const int both = ListenAt({"::", endpoint.port});
  return both >= 0 || errno == EADDRINUSE ? both : ListenAt({"0.0.0.0", endpoint.port});
}

absl::Status SocketError() {
  return absl::UnavailableError(std::generic_category().message(errno));
}

}  // namespace

absl::StatusOr<std::unique_ptr<ListeningSockets>> ListeningSockets::Open(const std::string& address,
                                                                         int unix_mode) {
  std::unique_ptr<ListeningSockets> sockets(new ListeningSockets(address));
  const std::optional<std::string> path = SocketPath(address);
  absl::Status status = path ? sockets->OpenUnix(*path, unix_mode) : sockets->OpenTcp();
  if (status.ok()) return sockets;
  const std::string context = "cannot listen on ";
  if (absl::StartsWith(status.message(), context)) return status;
  return absl::Status(status.code(), absl::StrCat(context, address, ": ", status.message()));
}

ListeningSockets::~ListeningSockets() {
  for (const int descriptor : descriptors_) close(descriptor);
  if (!unix_path_.empty()) unlink(unix_path_.c_str());
}

absl::Status ListeningSockets::OpenUnix(const std::string& path, int mode) {
  absl::Status held = absl::UnavailableError("it is in use by another daemon");
  auto lock = SocketLock::Take(path);
  if (!lock.ok()) return absl::IsAlreadyExists(lock.status()) ? held : lock.status();
  unix_lock_ = *std::move(lock);
  sockaddr_un name{.sun_family = AF_UNIX};
  path.copy(name.sun_path, sizeof(name.sun_path) - 1);
  const auto* address = reinterpret_cast<const sockaddr*>(&name);
  if (struct stat facts{}; lstat(path.c_str(), &facts) == 0) {
    if (!S_ISSOCK(facts.st_mode)) {
      return absl::FailedPreconditionError("a file that is not a socket is there");
    }
    if (Answers(address, sizeof(name))) return held;
    unlink(path.c_str());
  }
  const int listener = ListenAt(address, sizeof(name));
  if (listener < 0) return SocketError();
  descriptors_.push_back(listener);
  unix_path_ = path;
  // Until now the daemon's umask has kept it private.
  return chmod(path.c_str(), static_cast<mode_t>(mode)) == 0 ? absl::OkStatus() : SocketError();
}

absl::Status ListeningSockets::OpenTcp() {
  const std::size_t colon = address_.rfind(':');
  const std::string host = address_.substr(0, colon);
  int port = std::stoi(address_.substr(colon + 1));
  const auto ips = Resolve(std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]")));
  if (!ips.ok()) return ips.status();
  absl::Status failure;
  for (const std::string& ip : *ips) {
    const int listener = ListenAtEither({ip, port});
    if (listener >= 0) {
      descriptors_.push_back(listener);
      port = OwnEndpoint(listener).port;
    } else if (errno == EADDRINUSE) {
      return SocketError();
    } else {
      failure = SocketError();
    }
  }
  address_ = absl::StrCat(host, ":", port);
  return descriptors_.empty() ? failure : absl::OkStatus();
}

}  // namespace sinew::server
