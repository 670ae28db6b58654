#ifndef SINEW_SOLVER_RIG_BONE_MAP_MISNAMED_H_
#define SINEW_SOLVER_RIG_BONE_MAP_MISNAMED_H_

// One name means different bones in different families, so geometry may overrule a preset. It never
// overrules the user or a file's own table.

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// Fits a limb again from its hand or foot, if its names leave it a bone short or out of proportion.
void RefitMisnamedLimbs(const Figure& figure, float min_length, BoneMap& map);

// Frees hips that are on the floor, and a spine bone that is in the neck.
void DropMisnamedTrunkBones(const Skeleton& skeleton, BoneMap& map);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_MISNAMED_H_
