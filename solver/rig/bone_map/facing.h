#ifndef SINEW_SOLVER_RIG_BONE_MAP_FACING_H_
#define SINEW_SOLVER_RIG_BONE_MAP_FACING_H_

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// A character's own axes in its scene.
struct CharacterAxes {
  Vec3 right{1, 0, 0};
  Vec3 up{0, 1, 0};

  Vec3 Ahead() const { return glm::cross(up, right); }
};

// Up runs from the knees to the head, and right from the left limbs to the right ones. An axis that
// is near one of the scene's is taken to be that one.
CharacterAxes FindCharacterAxes(const Skeleton& skeleton, const BoneMap& map);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_FACING_H_
