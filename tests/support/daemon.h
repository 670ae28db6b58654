#ifndef SINEW_TESTS_SUPPORT_DAEMON_H_
#define SINEW_TESTS_SUPPORT_DAEMON_H_

#include <optional>
#include <string>
#include <vector>

#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace sinew::test {

// Whether something accepts connections on this Unix socket.
bool IsListening(const std::string& socket_path);

// A `sinewd` process with a Unix socket and a state folder of its own. Its test NEEDS sinewd.
class Daemon {
 public:
  // Starts it with these extra flags, and waits until it listens. Throws if it never does.
  explicit Daemon(std::vector<std::string> flags = {});
  // Stops it, and prints its log if the test has failed.
  ~Daemon();
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;

  std::string socket_path() const { return scratch_ / "sinewd.sock"; }
  std::string address() const { return "unix:" + socket_path(); }
  std::string state_dir() const { return scratch_ / "state"; }
  Process& process();

  // Starts it afresh, on the same address and state folder. One that still runs is killed first.
  void Restart();
  int Stop(int signal = SIGTERM) { return process().Stop(signal); }

  // `sinew ARGUMENTS --server ADDRESS`, to start as a Process or run to its end. NEEDS sinew.
  Command SinewCommand(const std::vector<std::string>& arguments) const;
  Outcome Sinew(const std::vector<std::string>& arguments) const;

 private:
  ScratchDir scratch_;
  std::vector<std::string> flags_;
  std::optional<Process> process_;
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_SUPPORT_DAEMON_H_
