#include "bench/load/server_process.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/status_macros.h"

namespace sinew::load {

ServerProcess::ServerProcess() {
  std::string pattern = std::filesystem::temp_directory_path() / "sinew-load-XXXXXX";
  if (mkdtemp(pattern.data())) folder_ = pattern;
}

ServerProcess::~ServerProcess() {
  if (pid_ > 0) {
    kill(pid_, SIGTERM);
    waitpid(pid_, nullptr, 0);
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

absl::StatusOr<std::unique_ptr<ServerProcess>> ServerProcess::Daemon(int loops) {
  std::unique_ptr<ServerProcess> server(new ServerProcess);
  RETURN_IF_FAILED(
      server->Start("sinewd", {"--listen", server->address(), "--state-dir", server->folder_,
                               "--loops", std::to_string(loops), "--quiet"}));
  return server;
}

absl::StatusOr<std::unique_ptr<ServerProcess>> ServerProcess::Relay() {
  std::unique_ptr<ServerProcess> server(new ServerProcess);
  RETURN_IF_FAILED(server->Start("sinew_load", {"--relay", server->address()}));
  return server;
}

absl::Status ServerProcess::Start(const std::string& program, std::vector<std::string> arguments) {
  if (folder_.empty()) return absl::UnavailableError("cannot make a scratch folder");
  std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(program);
  std::vector<char*> words = {path.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  pid_ = _Fork();  // Unlike fork, it runs none of gRPC's handlers.
  if (pid_ < 0) return absl::ErrnoToStatus(errno, "cannot start " + path);
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execv(path.c_str(), words.data());
    _exit(EXIT_FAILURE);
  }
  do {
    if (waitpid(pid_, nullptr, WNOHANG) != 0) {
      pid_ = 0;
      return absl::UnavailableError(path + " did not start");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  } while (!std::filesystem::exists(folder_ / "socket"));
  return absl::OkStatus();
}

}  // namespace sinew::load
