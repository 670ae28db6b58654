#ifndef SINEW_ACTION_H_
#define SINEW_ACTION_H_

// Built-in poses and loops, with which a rig or a renderer can be checked without a headset.

#include <absl/status/statusor.h>

#include <span>
#include <string_view>

#include "sinew/posing.h"
#include "sinew/rig.h"
#include "sinew/roles.h"

namespace sinew {

struct Action {
  std::string_view name;
  float period_seconds = 0;  // Of a loop; 0 for a still pose.
  RoleOrigin origin = RoleOrigin::kNeutral;
  // Sets the angles for a phase from 0 to 1, and returns the height of the feet in leg lengths.
  float (*shape)(float phase, RoleAngles& angles) = nullptr;
};

std::span<const Action> Actions();

// Lists the names when there is no such action.
absl::StatusOr<Action> FindAction(std::string_view name);

// The action `seconds` after its start. It allocates nothing.
NormalisedPose PoseFromAction(const Rig& rig, const Action& action, double seconds);

}  // namespace sinew

#endif  // SINEW_ACTION_H_
