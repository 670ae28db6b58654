#include "base/child_program.h"

#include <absl/strings/str_cat.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

namespace sinew {
namespace {

// Otherwise the parent's handler could swallow a SIGTERM that is meant to stop the child.
pid_t ForkWithSignalsBlocked() {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t pid = fork();
  if (pid != 0) pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return pid;
}

// Runs between fork and exec, where a program with threads may not allocate.
[[noreturn]] void BecomeProgram(pid_t parent, char** arguments) {
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  signal(SIGTERM, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (getppid() == parent) execv(arguments[0], arguments);
  _exit(127);
}

}  // namespace

absl::StatusOr<std::unique_ptr<ChildProgram>> ChildProgram::Start(
    const std::string& name, std::vector<std::string> arguments) {
  std::error_code ignored;
  std::string path = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / name;
  std::vector<char*> words = {path.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  const pid_t parent = getpid();
  const pid_t pid = access(path.c_str(), X_OK) == 0 ? ForkWithSignalsBlocked() : -1;
  if (pid < 0) {
    return absl::UnavailableError(absl::StrCat("cannot start ", path, ": ", std::strerror(errno)));
  }
  if (pid == 0) BecomeProgram(parent, words.data());
  return std::unique_ptr<ChildProgram>(new ChildProgram(name, pid));
}

ChildProgram::~ChildProgram() {
  // It is reaped only now, so its id cannot have passed to another process.
  kill(pid_, SIGTERM);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

absl::Status ChildProgram::CheckRunning() const {
  siginfo_t info{};
  waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT);
  if (info.si_pid == 0) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(
      name_, info.si_code == CLD_EXITED ? " exited with status " : " was ended by signal ",
      info.si_status));
}

}  // namespace sinew
