#ifndef SINEW_SOLVER_STAGES_INPUT_SOURCES_H_
#define SINEW_SOLVER_STAGES_INPUT_SOURCES_H_

// The first stage: one pose for each tracked part, from whatever the frame offers.

#include <array>
#include <optional>

#include "sinew/avatar_config.h"
#include "sinew/pose.h"
#include "sinew/tracking.h"
#include "solver/math/sanitise.h"

namespace sinew {

// In the tracking space, finite, with unit orientations.
struct Sources {
  std::optional<Transform> head;
  std::array<std::optional<Transform>, 2> wrists;  // With OpenXR's wrist axes.
  std::array<HandSource, 2> hand_sources{};
  std::array<std::optional<Transform>, kTrackerCount> trackers;  // By the field reported in.
};

Sources ChooseSources(const TrackingFrame& frame, const std::array<HandSettings, 2>& settings);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_SOURCES_H_
