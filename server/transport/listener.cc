#include "server/transport/listener.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <span>
#include <system_error>
#include <utility>

#include "server/common/log.h"
#include "server/transport/address.h"

namespace sinew::server {
namespace {

// A client speaks as soon as it connects, so few are ever silent. Each costs time in every poll.
constexpr std::ptrdiff_t kMaxSilentConnections = 512;
// While descriptors or memory have run out, the waiting connection would wake the thread at once.
constexpr std::chrono::milliseconds kPauseWhenExhausted{50};

}  // namespace

Listener::Listener(const std::vector<int>& listening, Connections& connections,
                   std::chrono::milliseconds patience, std::function<void(int)> serve)
    : connections_(connections), patience_(patience), serve_(std::move(serve)) {
  if (pipe2(stop_pipe_.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot listen");
  }
  watched_.push_back({stop_pipe_[0], POLLIN});
  for (const int socket : listening) watched_.push_back({socket, POLLIN});
  first_silent_ = std::ssize(watched_);
  thread_ = std::thread([this] { Run(); });
}

Listener::~Listener() {
  close(stop_pipe_[1]);
  thread_.join();
  close(stop_pipe_[0]);
  for (const pollfd& silent : std::span(watched_).subspan(first_silent_)) close(silent.fd);
}

void Listener::Run() {
  pthread_setname_np(pthread_self(), "sinew-listen");
  while (watched_.front().revents == 0) {
    if (poll(watched_.data(), watched_.size(), -1) < 0) {
      std::this_thread::sleep_for(kPauseWhenExhausted);
      continue;
    }
    HandOnThoseThatSpoke();
    for (std::ptrdiff_t i = 1; i < first_silent_; ++i) {
      if (watched_[i].revents != 0) Accept(watched_[i].fd);
    }
  }
}

void Listener::Accept(int listening) {
  const int socket = accept4(listening, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (socket < 0) {
    if (errno == EAGAIN || errno == ECONNABORTED) return;
    LogRefusal("cannot accept a connection yet: " + std::generic_category().message(errno));
    std::this_thread::sleep_for(kPauseWhenExhausted);
    return;
  }
  if (!connections_.Add(socket)) {
    close(socket);
    return;
  }
  // Neither means anything to a Unix socket, which refuses them.
  SetSocketOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  SetSocketOption(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, static_cast<int>(patience_.count()));
  watched_.push_back({socket, POLLIN});
  if (std::ssize(watched_) - first_silent_ > kMaxSilentConnections) {
    close(watched_[first_silent_].fd);
    watched_.erase(watched_.begin() + first_silent_);
  }
}

void Listener::HandOnThoseThatSpoke() {
  for (pollfd& silent : std::span(watched_).subspan(first_silent_)) {
    if (silent.revents == 0) continue;
    const int socket = std::exchange(silent.fd, -1);
    if (char first = 0; recv(socket, &first, 1, MSG_PEEK) == 1) {
      connections_.MarkSpoken(socket);
      serve_(socket);
    } else {
      close(socket);
    }
  }
  std::erase_if(watched_, [](const pollfd& entry) { return entry.fd < 0; });
}

}  // namespace sinew::server
