#ifndef SINEW_CALIBRATE_H_
#define SINEW_CALIBRATE_H_

#include <absl/status/statusor.h>

#include <optional>
#include <span>

#include "sinew/avatar_config.h"
#include "sinew/rig.h"
#include "sinew/tracking.h"

namespace sinew {

// Values that a person typed, in metres, as in Calibration. They win over what a T-pose shows.
struct TypedSizes {
  std::optional<float> eye_height;
  std::optional<float> wrist_span;
  std::optional<float> floor_height;
};

// Measures someone who stands upright, looks ahead and holds both arms straight out: eye height,
// wrist span, floor, and where each body tracker is worn. `frames` are about the last half second;
// one will do. With a typed span the hands need not be seen. A pose that is not a still T is
// refused, with what to change.
absl::StatusOr<Calibration> CalibrateFromTPose(std::span<const TrackingFrame> frames,
                                               const Rig& rig, const AvatarConfig& config,
                                               const TypedSizes& typed = {});

}  // namespace sinew

#endif  // SINEW_CALIBRATE_H_
