#include "apps/demo/private_daemon.h"

#include <absl/strings/str_cat.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/status_macros.h"
#include "base/stop_signal.h"
#include "sinew/client.h"

namespace sinew {

PrivateDaemon::~PrivateDaemon() {
  program_.reset();
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

absl::Status PrivateDaemon::Start() {
  std::error_code error;
  std::string pattern = std::filesystem::temp_directory_path(error) / "sinew-demo-XXXXXX";
  if (error || mkdtemp(pattern.data()) == nullptr) {
    return absl::UnavailableError(absl::StrCat("cannot make a temporary folder: ",
                                               error ? error.message() : std::strerror(errno)));
  }
  folder_ = pattern;
  ASSIGN_OR_RETURN(program_, ChildProgram::Start("sinewd", {"--quiet", "--listen", address(),
                                                            "--state-dir", folder_ / "state"}));

  ASSIGN_OR_RETURN(const Client client, Client::Create({.address = address()}));
  while (SleepUnlessStopped(std::chrono::steady_clock::now() + std::chrono::milliseconds(20))) {
    RETURN_IF_FAILED(CheckRunning());
    if (std::filesystem::exists(folder_ / "socket") && client.ListRigs().ok()) return {};
  }
  return absl::CancelledError("stopped before sinewd answered");
}

}  // namespace sinew
