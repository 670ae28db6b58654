#ifndef SINEW_SOLVER_INPUT_SOURCES_H_
#define SINEW_SOLVER_INPUT_SOURCES_H_

// The first stage: one pose for each tracked part, from whatever the frame offers.

#include <array>
#include <optional>

#include "sinew/avatar_config.h"
#include "sinew/pose.h"
#include "sinew/tracking.h"

namespace sinew {

// In the tracking space, finite, with unit orientations.
struct Sources {
  std::optional<Transform> head;
  std::array<std::optional<Transform>, 2> wrists;  // With OpenXR's wrist axes.
  std::array<HandSource, 2> hand_sources{};
  std::array<std::optional<Transform>, kTrackerCount> trackers;  // By the field reported in.
};

// `pose` with its orientation normalised, unless it is not finite, not near unit length or
// absurdly far away.
std::optional<Transform> Sanitise(const Transform& pose);

Sources ChooseSources(const TrackingFrame& frame, const std::array<HandSettings, 2>& settings);

// A hand bone's turn from the T-pose is its wrist's orientation times this.
constexpr Quat WristFromHand(Side side) {
  return {0.70710678F, 0, side == kLeft ? -0.70710678F : 0.70710678F, 0};
}

}  // namespace sinew

#endif  // SINEW_SOLVER_INPUT_SOURCES_H_
