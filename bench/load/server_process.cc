#include "bench/load/server_process.h"

#include <cstdlib>
#include <thread>

#include "base/status_macros.h"

namespace sinew::load {

ServerProcess::ServerProcess() {
  std::string pattern = std::filesystem::temp_directory_path() / "sinew-load-XXXXXX";
  if (mkdtemp(pattern.data())) folder_ = pattern;
}

ServerProcess::~ServerProcess() {
  program_.reset();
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
  ASSIGN_OR_RETURN(program_, ChildProgram::Start(program, std::move(arguments), {}));
  do {
    RETURN_IF_FAILED(program_->CheckRunning());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  } while (!std::filesystem::exists(folder_ / "socket"));
  return absl::OkStatus();
}

}  // namespace sinew::load
