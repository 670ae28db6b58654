#ifndef SINEW_SOLVER_RIG_SEMANTIC_AXIS_MAP_H_
#define SINEW_SOLVER_RIG_SEMANTIC_AXIS_MAP_H_

#include <absl/status/status.h>

#include "sinew/roles.h"
#include "solver/rig/humanoid/humanoid.h"

namespace sinew {

// What semantic poses need to know of a rig.
struct Semantics {
  PerBone<Quat> bind_turn{};       // As BodyPose::turn, for the bind pose.
  PerBone<Quat> bind_rotation{};   // The same, relative to each bone's parent.
  PerBone<Quat> body_from_bone{};  // Each bone's local axes in the T-pose.
  AxisMap axes{};
};

// Entries of `body_from_bone` for absent bones are ignored.
Semantics MeasureSemantics(const Humanoid& humanoid, const PerBone<Quat>& bind_turn,
                           const PerBone<Quat>& body_from_bone);

// Refuses an axis of no length, a value that is not finite, and a bone that the rig lacks.
absl::Status OverrideAxes(const PerBone<PerRole<RoleAxisOverride>>& overrides,
                          const Humanoid& humanoid, AxisMap& axes);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_SEMANTIC_AXIS_MAP_H_
