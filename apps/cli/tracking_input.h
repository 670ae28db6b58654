#ifndef SINEW_APPS_CLI_TRACKING_INPUT_H_
#define SINEW_APPS_CLI_TRACKING_INPUT_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <string>

#include "base/command_line/command_line.h"
#include "formats/import/capture.h"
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
  // A pipe can be read only once.
  bool CanRepeat() const;

  // Optional. An output that is opened after this knows that it must not replace the input.
  absl::Status Open();
  // Stops at the first error, the file's or the visitor's. A file without frames is refused, and
  // after its last frame so is a recording in the wrong units. Only the first call gives warnings.
  absl::Status ForEachFrame(const Visitor& visit);
  // Reads a recording through for its errors, unless that would use it up.
  absl::Status CheckAhead();

 private:
  absl::Status ForEachCapturedFrame(LineReader& lines, const Visitor& visit) const;
  absl::Status ForEachRecordedFrame(std::unique_ptr<LineReader> lines, const Visitor& visit) const;
  void WarnOnce(const std::string& warning) const;

  std::string path_;
  std::string points_;
  MotionText text_;  // Without lines unless it is open.
  bool was_read_ = false;
};

}  // namespace sinew

#endif  // SINEW_APPS_CLI_TRACKING_INPUT_H_
