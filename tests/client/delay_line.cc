#include "tests/client/delay_line.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <deque>

namespace sinew::test {
namespace {

// Makes a socket, and binds or connects it.
int SocketAt(const std::string& path, int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  EXPECT_EQ(attach(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
  return descriptor;
}

class Direction {
 public:
  void Pass(int from, int to, std::chrono::milliseconds delay) {
    const auto now = std::chrono::steady_clock::now();
    std::array<char, 1 << 16> buffer;
    if (const ssize_t count = read(from, buffer.data(), buffer.size()); count > 0) {
      waiting_.emplace_back(now + delay, std::string(buffer.data(), count));
    }
    while (!waiting_.empty() && waiting_.front().first <= now) {
      std::string& bytes = waiting_.front().second;
      const ssize_t count = send(to, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (count <= 0) return;
      if (bytes.erase(0, count).empty()) waiting_.pop_front();
    }
  }

 private:
  std::deque<std::pair<std::chrono::steady_clock::time_point, std::string>> waiting_;
};

}  // namespace

DelayLine::DelayLine(const std::string& target_path, std::chrono::milliseconds one_way) {
  const int listener = SocketAt(scratch_ / "far.sock", bind);
  EXPECT_EQ(listen(listener, 1), 0);
  thread_ = std::jthread([=](const std::stop_token& stop) {
    const int daemon = SocketAt(target_path, connect);
    int client = -1;
    Direction out;
    Direction back;
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      if (client < 0) client = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
      if (client < 0) continue;
      out.Pass(client, daemon, one_way);
      back.Pass(daemon, client, one_way);
    }
    for (const int descriptor : {client, daemon, listener}) close(descriptor);
  });
}

}  // namespace sinew::test
