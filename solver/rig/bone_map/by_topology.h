#ifndef SINEW_SOLVER_RIG_BONE_MAP_BY_TOPOLOGY_H_
#define SINEW_SOLVER_RIG_BONE_MAP_BY_TOPOLOGY_H_

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// The second tier: bones that follow from those which are mapped. `min_length` is in scene units.

// Completes each limb of which any bone is known.
void MapLimbsByTopology(const Figure& figure, float min_length, BoneTier tier, BoneMap& map);

// Finds hips and head from the limbs.
void MapTrunkEndsByTopology(const Figure& figure, BoneTier tier, BoneMap& map);

// Finds spine, neck, clavicles and toes, once hips, head and limbs are known.
void MapLinksByTopology(const Figure& figure, BoneTier tier, BoneMap& map);

// The head of a figure whose arms part at `girdle`; kNoNode if nothing rises from there.
int FindHead(const Figure& figure, int girdle, const std::array<int, 2>& upper_arms,
             const Vec3& up);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_BY_TOPOLOGY_H_
