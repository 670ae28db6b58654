#ifndef SINEW_SOLVER_RIG_BONE_MAP_BY_NAME_H_
#define SINEW_SOLVER_RIG_BONE_MAP_BY_NAME_H_

#include <absl/status/status.h>

#include <string>

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// The first tier, in the order in which its parts win. Each fills only what `map` still lacks.

// Refuses a name that no node has, and a node that is given for two bones.
absl::Status MapByOverrides(const Figure& figure, const PerBone<std::string>& names, BoneMap& map);

void MapByTable(const PerBone<std::optional<int>>& table, BoneMap& map);

// Applies the preset that explains most names, then the others for what is left.
void MapByPresets(const Figure& figure, BoneMap& map);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_BY_NAME_H_
