#ifndef SINEW_CALIBRATION_H_
#define SINEW_CALIBRATION_H_

#include <absl/status/statusor.h>

#include <array>
#include <optional>

#include "sinew/geometry.h"
#include "sinew/tracking.h"

namespace sinew {

// How one body tracker is worn.
struct TrackerMount {
  Tracker reported_as = Tracker::kHips;  // The frame's field in which its pose arrives.
  // The joint has no rotation when the user stands upright facing -Z.
  Transform tracker_from_joint;
};

// What is known of the person who wears the avatar. What is absent is estimated.
struct Calibration {
  std::optional<float> eye_height;  // Metres above the floor, standing.
  std::optional<float> wrist_span;  // Metres from wrist to wrist in a T-pose.
  float floor_height = 0;           // The floor's y in the tracking space.
  std::array<std::optional<TrackerMount>, kTrackerCount> trackers;  // By where each is worn.
};

}  // namespace sinew

#endif  // SINEW_CALIBRATION_H_
