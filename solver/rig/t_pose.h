#ifndef SINEW_SOLVER_RIG_T_POSE_H_
#define SINEW_SOLVER_RIG_T_POSE_H_

#include <string>
#include <vector>

#include "sinew/model.h"
#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"
#include "solver/rig/humanoid/humanoid.h"

namespace sinew {

// How a figure is brought into the Humanoid's T-pose.
struct TPoseFit {
  Humanoid humanoid;
  float metres_per_unit = 1;
  Quat body_from_scene = kNoRotation;
  // For each bone, the T-pose from the figure's scene in metres, for all that moves with the bone.
  PerBone<Transform> from_scene{};
  // The end of each finger; for one that the rig lacks, where it would be.
  std::array<std::array<Vec3, kFingerCount>, 2> fingertips{};

  Vec3 Place(Bone bone, const Vec3& scene_point) const {
    return from_scene[bone] * (metres_per_unit * scene_point);
  }
};

// `carriers` holds, for each node, the bone that it moves with.
TPoseFit FitTPose(const Model& model, const Figure& figure, const BoneMap& map,
                  const std::vector<std::optional<Bone>>& carriers,
                  std::vector<std::string>& warnings);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_T_POSE_H_
