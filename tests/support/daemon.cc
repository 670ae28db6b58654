#include "tests/support/daemon.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <iostream>
#include <stdexcept>
#include <utility>

#include "tests/support/wait.h"

namespace sinew::test {

bool IsListening(const std::string& socket_path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  socket_path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool accepted = connect(probe, reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0;
  close(probe);
  return accepted;
}

Daemon::Daemon(std::vector<std::string> flags) : flags_(std::move(flags)) { Restart(); }

Daemon::~Daemon() {
  if (!process_) return;
  process_->Signal(SIGCONT);
  process_->Stop();
  const std::string log = process_->err();
  EXPECT_EQ(log.find("Sanitizer"), std::string::npos) << "a sanitizer reported on sinewd";
  if (testing::Test::HasFailure()) std::cerr << "sinewd's log:\n" << log;
}

Process& Daemon::process() {
  if (!process_) throw std::logic_error("sinewd was never started");
  return *process_;
}

void Daemon::Restart() {
  Command command = {Program("sinewd"), "--listen", address(), "--state-dir", state_dir()};
  command.insert(command.end(), flags_.begin(), flags_.end());
  Process& started = process_.emplace(command);
  const bool settled =
      WaitUntil([&] { return IsListening(socket_path()) || !started.IsRunning(); });
  if (!settled || !started.IsRunning()) {
    throw std::runtime_error("sinewd did not start: " + started.err());
  }
}

Command Daemon::SinewCommand(const std::vector<std::string>& arguments) const {
  Command command = {Program("sinew")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  command.insert(command.end(), {"--server", address()});
  return command;
}

Outcome Daemon::Sinew(const std::vector<std::string>& arguments) const {
  return RunToEnd(SinewCommand(arguments));
}

}  // namespace sinew::test
