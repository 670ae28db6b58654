#ifndef SINEW_SOLVER_RIG_BONE_MAP_BY_STRUCTURE_H_
#define SINEW_SOLVER_RIG_BONE_MAP_BY_STRUCTURE_H_

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// The third tier: the two pairs of twin branches that are most like the arms and legs of someone
// standing, with a head between the arms. It fills the limbs that `map` lacks. Where no mapped bone
// tells the sides, they are arbitrary until SettleSides.
void MapLimbsByStructure(const Figure& figure, float min_length, BoneMap& map);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_BY_STRUCTURE_H_
