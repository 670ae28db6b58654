#ifndef SINEW_SOLVER_RIG_HUMANOID_BODY_POSE_H_
#define SINEW_SOLVER_RIG_HUMANOID_BODY_POSE_H_

#include "solver/rig/humanoid/humanoid.h"

namespace sinew {

// Forward kinematics of parent-relative turns. An absent bone of the trunk, or an absent clavicle,
// turns with its parent, and the bones above it keep the turns that a full rig would give them.
void PoseBody(const Humanoid& humanoid, const PerBone<Quat>& rotations, const Vec3& hips_position,
              BodyPose& body);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_HUMANOID_BODY_POSE_H_
