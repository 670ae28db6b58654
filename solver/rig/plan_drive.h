#ifndef SINEW_SOLVER_RIG_PLAN_DRIVE_H_
#define SINEW_SOLVER_RIG_PLAN_DRIVE_H_

#include <optional>
#include <vector>

#include "sinew/rig.h"
#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"
#include "solver/rig/carriers.h"
#include "solver/rig/drive.h"
#include "solver/rig/t_pose.h"

namespace sinew {

struct DrivePlan {
  std::vector<Joint> joints;
  Drive drive;
  PerBone<Quat> body_from_bone{};  // The axes of each mapped bone's node in the T-pose.
};

// Chooses the fewest nodes that must be driven for the file's skeleton to follow the Humanoid
// exactly, given that all others keep the transforms of `saved`.
DrivePlan PlanDrive(const std::vector<Node>& saved, const Skeleton& bound, const BoneMap& map,
                    const std::vector<std::optional<Bone>>& carriers,
                    const std::vector<TwistBone>& twists, const TPoseFit& pose);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_PLAN_DRIVE_H_
