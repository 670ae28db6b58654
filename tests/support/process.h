#ifndef SINEW_TESTS_SUPPORT_PROCESS_H_
#define SINEW_TESTS_SUPPORT_PROCESS_H_

#include <sys/types.h>

#include <csignal>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace sinew {
class ChildProgram;
}  // namespace sinew

namespace sinew::test {

// A program (a path, or a name on PATH) and its arguments. No shell reads it.
using Command = std::vector<std::string>;

// The path of one of the project's programs in this build.
std::string Program(const std::string& name);

// Whether a program of this name is on PATH.
bool IsInstalled(const std::string& name);

struct ProcessOptions {
  std::vector<std::string> environment;  // NAME=value sets a variable; a bare NAME removes it.
  std::string directory;                 // The working folder; by default the test's.
};

// A child process in a process group of its own, with its output captured and its input a pipe.
// The group is killed when this object goes, and the child also when the starting thread dies.
class Process {
 public:
  explicit Process(const Command& command, const ProcessOptions& options = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t pid() const;
  // All that it has written so far.
  std::string out() const;
  std::string err() const;

  void WriteInput(const std::string& text) const;
  void CloseInput();

  // Waits until standard output or error holds `text`. False if the process ends without it.
  [[nodiscard]] bool WaitForOutput(const std::string& text);
  bool IsRunning();
  void Signal(int signal);
  // The exit status, or 128 plus the signal that ended it. One that outlasts kPatience is killed.
  int Wait();
  // Signals and waits.
  int Stop(int signal = SIGTERM);

 private:
  std::unique_ptr<ChildProgram> child_;  // Null if it could not start.
  int input_ = -1;
  int out_ = -1;
  int err_ = -1;
};

struct Outcome {
  int status = 0;  // As for Process::Wait.
  std::string out;
  std::string err;
};
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// Runs a command to its end, with empty input.
Outcome RunToEnd(const Command& command, const ProcessOptions& options = {});

}  // namespace sinew::test

#endif  // SINEW_TESTS_SUPPORT_PROCESS_H_
