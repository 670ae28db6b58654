#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>
#include <system_error>

#include "tests/support/paths.h"
#include "tests/support/wait.h"

namespace sinew::test {
namespace {

constexpr int kCannotExecute = 127;
constexpr int kSignalledBase = 128;

template <typename Result>
Result Checked(Result result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

// Unlike a pipe, a file in memory never fills up and needs no thread to drain it.
int NewCapture() {
  const int capture = Checked(memfd_create("output", MFD_CLOEXEC), "memfd_create");
  Checked(fcntl(capture, F_SETFL, O_APPEND), "fcntl");
  return capture;
}

std::string ReadCapture(int capture) {
  std::string text(lseek(capture, 0, SEEK_END), '\0');
  text.resize(Checked(pread(capture, text.data(), text.size(), 0), "pread"));
  return text;
}

std::vector<std::string> ChangedEnvironment(const std::vector<std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    if (change.starts_with(prefix)) entries.push_back(change);
  }
  return entries;
}

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Runs between fork and exec, where a program with threads may not allocate.
[[noreturn]] void BecomeChild(pid_t parent, const std::array<int, 3>& streams,
                              const std::string& directory, char** arguments, char** environment) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(kCannotExecute);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int ignorable : {SIGINT, SIGHUP, SIGPIPE}) signal(ignorable, SIG_DFL);
  for (int target = 0; target < 3; ++target) dup2(streams[target], target);
  if (directory.empty() || chdir(directory.c_str()) == 0) {
    execvpe(arguments[0], arguments, environment);
  }
  constexpr std::string_view kMessage = "cannot start the program\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(kCannotExecute);
}

}  // namespace

std::string Program(const std::string& name) { return BuildPath("bin/" + name); }

bool IsInstalled(const std::string& name) {
  return RunToEnd({"sh", "-c", R"(command -v "$1")", "sh", name}).status == 0;
}

Process::Process(const Command& command, const ProcessOptions& options)
    : out_(NewCapture()), err_(NewCapture()) {
  Command words = command;
  std::vector<std::string> entries = ChangedEnvironment(options.environment);
  std::vector<char*> arguments = NullTerminated(words);
  std::vector<char*> environment = NullTerminated(entries);
  std::array<int, 2> pipe_ends{};
  Checked(pipe2(pipe_ends.data(), O_CLOEXEC), "pipe2");
  input_ = pipe_ends[1];

  const pid_t parent = getpid();
  pid_ = Checked(fork(), "fork");
  if (pid_ == 0) {
    BecomeChild(parent, {pipe_ends[0], out_, err_}, options.directory, arguments.data(),
                environment.data());
  }
  setpgid(pid_, pid_);  // Here too, so that the group exists whichever side runs first.
  close(pipe_ends[0]);
}

Process::~Process() {
  // The child is reaped only now, so its id cannot have passed to another process.
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
  CloseInput();
  close(out_);
  close(err_);
}

std::string Process::out() const { return ReadCapture(out_); }

std::string Process::err() const { return ReadCapture(err_); }

void Process::WriteInput(const std::string& text) const {
  Checked(write(input_, text.data(), text.size()), "write");
}

void Process::CloseInput() {
  if (input_ >= 0) close(input_);
  input_ = -1;
}

bool Process::WaitForOutput(const std::string& text) {
  const auto seen = [&] {
    return out().find(text) != std::string::npos || err().find(text) != std::string::npos;
  };
  return WaitUntil([&] { return seen() || !IsRunning(); }) && seen();
}

bool Process::IsRunning() {
  if (status_) return false;
  siginfo_t info{};
  Checked(waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT), "waitid");
  if (info.si_pid == 0) return true;
  status_ = info.si_code == CLD_EXITED ? info.si_status : kSignalledBase + info.si_status;
  return false;
}

void Process::Signal(int signal) {
  if (IsRunning()) kill(pid_, signal);
}

int Process::Wait() {
  while (!WaitUntil([&] { return !IsRunning(); })) Signal(SIGKILL);
  return status_.value_or(kCannotExecute);
}

int Process::Stop(int signal) {
  Signal(signal);
  return Wait();
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit status " << outcome.status << "\nstandard output:\n"
                << outcome.out << "\nstandard error:\n"
                << outcome.err;
}

Outcome RunToEnd(const Command& command, const ProcessOptions& options) {
  Process process(command, options);
  process.CloseInput();
  const int status = process.Wait();
  return {status, process.out(), process.err()};
}

}  // namespace sinew::test
