#ifndef SINEW_BENCH_LOAD_SERVER_PROCESS_H_
#define SINEW_BENCH_LOAD_SERVER_PROCESS_H_

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/child_program.h"

namespace sinew::load {

// A daemon or a relay, on a Unix socket in a scratch folder. It ends with this object.
class ServerProcess {
 public:
  static absl::StatusOr<std::unique_ptr<ServerProcess>> Daemon(int loops = 1);
  static absl::StatusOr<std::unique_ptr<ServerProcess>> Relay();
  ~ServerProcess();
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;

  pid_t pid() const { return program_->pid(); }
  std::string address() const { return "unix:" + (folder_ / "socket").string(); }

 private:
  ServerProcess();
  absl::Status Start(const std::string& program, std::vector<std::string> arguments);

  std::filesystem::path folder_;
  std::unique_ptr<ChildProgram> program_;
};

}  // namespace sinew::load

#endif  // SINEW_BENCH_LOAD_SERVER_PROCESS_H_
