#ifndef SINEW_FORMATS_RECORDING_TRACKING_CHECK_H_
#define SINEW_FORMATS_RECORDING_TRACKING_CHECK_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sinew/v1/tracking.pb.h"

namespace sinew {

// Finds the mistakes that make a whole tracking recording nonsense, though each frame is valid: no
// times, times or positions in another unit, and no orientations.
class TrackingCheck {
 public:
  void Add(const v1::TrackingFrame& frame, std::int64_t line);

  // After the last frame: an error for a plain mistake, and otherwise a warning for each likely
  // one. Each starts with its first line, as in "line 2: ".
  absl::StatusOr<std::vector<std::string>> Judge() const;

 private:
  // How often something was seen, of the times that it could have been.
  struct Tally {
    void Count(bool seen, std::int64_t line);
    bool IsUsual() const;

    std::int64_t chances = 0;
    std::int64_t count = 0;
    std::int64_t first_line = 0;
  };
  struct Finding {
    std::int64_t line;
    std::string cause;
    bool is_plain;
  };

  void AddTime(std::int64_t time_ns, std::int64_t line);
  void JudgeTimes(std::vector<Finding>& findings) const;
  void JudgePositions(std::vector<Finding>& findings) const;
  void JudgeOrientations(std::vector<Finding>& findings) const;

  std::int64_t frames_ = 0;
  std::int64_t first_line_ = 0;
  std::optional<std::int64_t> last_ns_;
  bool time_changes_ = false;
  Tally tiny_steps_;
  double tiny_steps_ns_ = 0;  // Their sum.
  Tally giant_frames_;
  float giant_height_ = 0;                 // The head's, in the first of them.
  std::map<std::string, Tally> unturned_;  // By device: poses without a usable orientation.
  bool has_any_orientation_ = false;
};

}  // namespace sinew

#endif  // SINEW_FORMATS_RECORDING_TRACKING_CHECK_H_
