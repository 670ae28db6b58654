#ifndef SINEW_APPS_DEMO_TRACKING_LOOP_H_
#define SINEW_APPS_DEMO_TRACKING_LOOP_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "sinew/tracking.h"

namespace sinew {

// A recording of head and wrists, played round and round. Its frames are evenly spaced, and the
// last repeats the first, as `sinew_generate --loop` writes them.
class TrackingLoop {
 public:
  static absl::StatusOr<TrackingLoop> Read(const std::string& path);

  // Between the two nearest frames, so that it is smooth at any pace. `seconds` is not negative.
  TrackingFrame At(double seconds) const;

 private:
  std::vector<TrackingFrame> frames_;
};

}  // namespace sinew

#endif  // SINEW_APPS_DEMO_TRACKING_LOOP_H_
