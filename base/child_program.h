#ifndef SINEW_BASE_CHILD_PROGRAM_H_
#define SINEW_BASE_CHILD_PROGRAM_H_

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

namespace sinew {

// Another of Sinew's programs, from the folder of the running one, with the same output streams.
// Ctrl-C does not reach it, so that its parent can stop things in order. It gets SIGTERM when this
// object goes, or when the thread that started it dies.
class ChildProgram {
 public:
  static absl::StatusOr<std::unique_ptr<ChildProgram>> Start(const std::string& name,
                                                             std::vector<std::string> arguments);
  // Waits until it has ended.
  ~ChildProgram();
  ChildProgram(const ChildProgram&) = delete;
  ChildProgram& operator=(const ChildProgram&) = delete;

  // An error, which says how, once it has ended.
  absl::Status CheckRunning() const;

 private:
  ChildProgram(std::string name, pid_t pid) : name_(std::move(name)), pid_(pid) {}

  std::string name_;
  pid_t pid_;
};

}  // namespace sinew

#endif  // SINEW_BASE_CHILD_PROGRAM_H_
