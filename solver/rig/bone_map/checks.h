#ifndef SINEW_SOLVER_RIG_BONE_MAP_CHECKS_H_
#define SINEW_SOLVER_RIG_BONE_MAP_CHECKS_H_

// A bone map against the geometry. A fault in what was guessed is corrected, and one in what the
// user said is refused, with the bone and the node named.

#include <absl/status/status.h>

#include <string>
#include <vector>

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

// Such as "hand_l ('Palm.L')".
std::string DescribeBone(const Skeleton& skeleton, const BoneMap& map, Bone bone);

// Drops bones that lie above their parents, in another limb, or nowhere near their places.
absl::Status MendChains(const Figure& figure, BoneMap& map, std::vector<std::string>& warnings);

// Finds which way the figure faces, and swaps each pair of bones that is the wrong way round.
absl::Status SettleSides(const Figure& figure, BoneMap& map, std::vector<std::string>& warnings);

// Refuses limbs of impossible proportions, and an animal whose bones have a person's names.
absl::Status CheckBuild(const Figure& figure, const BoneMap& map);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_CHECKS_H_
