#ifndef SINEW_SOLVER_RIG_JOINT_PLACES_H_
#define SINEW_SOLVER_RIG_JOINT_PLACES_H_

#include <array>
#include <optional>

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// Where each joint is in a figure's scene, and where a hand or foot that it lacks would be. Other
// absent bones take their parent's place.
struct JointPlaces {
  PerBone<Vec3> joint{};
  // Where the last mapped bone of each finger ends, if a node or the mesh shows it.
  std::array<std::array<std::optional<Vec3>, kFingerCount>, 2> fingertip;
};

JointPlaces FindJointPlaces(const Figure& figure, const BoneMap& map);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_JOINT_PLACES_H_
