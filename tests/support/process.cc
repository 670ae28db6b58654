#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/child_program.h"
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

}  // namespace

std::string Program(const std::string& name) { return BuildPath("bin/" + name); }

bool IsInstalled(const std::string& name) {
  return RunToEnd({"sh", "-c", R"(command -v "$1")", "sh", name}).status == 0;
}

Process::Process(const Command& command, const ProcessOptions& options)
    : out_(NewCapture()), err_(NewCapture()) {
  std::array<int, 2> pipe_ends{};
  Checked(pipe2(pipe_ends.data(), O_CLOEXEC), "pipe2");
  input_ = pipe_ends[1];
  auto child = ChildProgram::Spawn(command, {.environment = ChangedEnvironment(options.environment),
                                             .directory = options.directory,
                                             .streams = {pipe_ends[0], out_, err_},
                                             .own_session = true,
                                             .stop_signal = SIGKILL});
  if (child.ok()) {
    child_ = *std::move(child);
  } else {
    dprintf(err_, "%s\n", child.status().ToString().c_str());
  }
  close(pipe_ends[0]);
}

Process::~Process() {
  if (child_) kill(-pid(), SIGKILL);
  CloseInput();
  close(out_);
  close(err_);
}

pid_t Process::pid() const { return child_ ? child_->pid() : -1; }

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

bool Process::IsRunning() { return child_ && !child_->ending(); }

void Process::Signal(int signal) {
  if (IsRunning()) kill(pid(), signal);
}

int Process::Wait() {
  while (!WaitUntil([&] { return !IsRunning(); })) Signal(SIGKILL);
  if (!child_) return kCannotExecute;
  const ChildProgram::Ending ending = child_->Stop();
  return ending.signal == 0 ? ending.exit_status : kSignalledBase + ending.signal;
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
