#ifndef SINEW_APPS_DEMO_PRIVATE_DAEMON_H_
#define SINEW_APPS_DEMO_PRIVATE_DAEMON_H_

#include <filesystem>
#include <memory>
#include <string>

#include "base/child_program.h"

namespace sinew {

// A `sinewd` whose socket and state are in a temporary folder, so that it disturbs no other.
class PrivateDaemon {
 public:
  PrivateDaemon() = default;
  // Stops it, and removes the folder.
  ~PrivateDaemon();
  PrivateDaemon(const PrivateDaemon&) = delete;
  PrivateDaemon& operator=(const PrivateDaemon&) = delete;

  // Returns once it answers.
  absl::Status Start();
  absl::Status CheckRunning() const { return program_->CheckRunning(); }
  std::string address() const { return "unix:" + (folder_ / "socket").string(); }

 private:
  std::filesystem::path folder_;
  std::unique_ptr<ChildProgram> program_;
};

}  // namespace sinew

#endif  // SINEW_APPS_DEMO_PRIVATE_DAEMON_H_
