#ifndef SINEW_SOLVER_RIG_BONE_MAP_EXTREMITIES_H_
#define SINEW_SOLVER_RIG_BONE_MAP_EXTREMITIES_H_

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// Renumbers fingers whose names count a metacarpal or a tip, and finds unnamed ones by their shape.
void MapFingers(const Figure& figure, BoneTier tier, BoneMap& map);

// Finds a pair of eye bones by their place, in a head whose sides are settled.
void MapEyesByPlace(const Figure& figure, BoneMap& map);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_EXTREMITIES_H_
