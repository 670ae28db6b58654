#ifndef SINEW_SOLVER_RIG_CARRIERS_H_
#define SINEW_SOLVER_RIG_CARRIERS_H_

#include <optional>
#include <vector>

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"
#include "solver/rig/drive.h"

namespace sinew {

// For each node, the bone that it moves with; none for one that stays with the scene. That is its
// parent's, except for a mapped node and for a joint that holds part of the body from outside its
// limb, as the deforming twins of MMD legs and Rigify's detached chains do.
std::vector<std::optional<Bone>> FindCarriers(const Figure& figure, const BoneMap& map);

// A node that takes a share of a limb segment's roll.
struct TwistBone {
  int node = kNoNode;
  TwistDrive drive;
};

// The nodes along upper arms, forearms and thighs that are named as twist bones or placed as such.
std::vector<TwistBone> FindTwistBones(const Figure& figure, const BoneMap& map,
                                      const std::vector<std::optional<Bone>>& carriers);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_CARRIERS_H_
