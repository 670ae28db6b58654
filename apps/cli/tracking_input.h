#ifndef SINEW_APPS_CLI_TRACKING_INPUT_H_
#define SINEW_APPS_CLI_TRACKING_INPUT_H_

#include <absl/status/statusor.h>

#include <functional>
#include <string>

#include "base/command_line/command_line.h"
#include "sinew/v1/tracking.pb.h"

namespace sinew {

// A tracking recording, or a BVH capture as the tracking that its figure would produce.
class TrackingInput {
 public:
  struct Position {
    std::function<std::string()> describe;  // Such as "walk.jsonl: line 12".
    double progress = 0;                    // From 0 to 1.
  };
  using Visitor = std::function<absl::Status(const v1::TrackingFrame&, const Position&)>;

  // `name` is that of the flag or argument which holds the path.
  void Declare(Flags& flags, const std::string& name);
  const std::string& path() const { return path_; }

  // Stops at the first error, the file's or the visitor's. A file without frames is refused.
  absl::Status ForEachFrame(const Visitor& visit) const;

 private:
  absl::Status ForEachCapturedFrame(const Visitor& visit) const;
  absl::Status ForEachRecordedFrame(const Visitor& visit) const;

  std::string path_;
  std::string points_;
};

}  // namespace sinew

#endif  // SINEW_APPS_CLI_TRACKING_INPUT_H_
