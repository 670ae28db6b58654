#ifndef SINEW_SOLVER_RIG_BONE_MAP_MAP_BONES_H_
#define SINEW_SOLVER_RIG_BONE_MAP_MAP_BONES_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "sinew/rig.h"
#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// Runs the tiers and checks their result against the geometry. The map has hips, a head, and both
// segments of all four limbs; a model for which none can be found is refused.
absl::StatusOr<BoneMap> MapBones(const Model& model, const Figure& figure,
                                 const RigOptions& options, std::vector<std::string>& warnings);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_MAP_BONES_H_
