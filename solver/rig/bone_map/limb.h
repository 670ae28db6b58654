#ifndef SINEW_SOLVER_RIG_BONE_MAP_LIMB_H_
#define SINEW_SOLVER_RIG_BONE_MAP_LIMB_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"

namespace sinew {

enum class LimbKind : std::uint8_t { kArm, kLeg };
inline constexpr std::array<LimbKind, 2> kLimbKinds = {LimbKind::kArm, LimbKind::kLeg};

// The upper segment, the lower segment, and the hand or foot.
constexpr std::array<Bone, 3> LimbBones(LimbKind kind, Side side) {
  const auto on_side = [side](Bone upper, Bone lower, Bone end) {
    return std::array{OnSide(upper, side), OnSide(lower, side), OnSide(end, side)};
  };
  return kind == LimbKind::kArm ? on_side(Bone::kUpperArmL, Bone::kForearmL, Bone::kHandL)
                                : on_side(Bone::kUpperLegL, Bone::kLowerLegL, Bone::kFootL);
}

// The limb of which a bone is a part, from clavicle to fingers and from thigh to toe.
std::optional<LimbKind> LimbOf(Bone bone);

using LimbNodes = std::array<int, 3>;  // As LimbBones; kNoNode for one that is not known.
inline constexpr LimbNodes kNoLimbNodes = {kNoNode, kNoNode, kNoNode};

// `first` and the nodes that continue it, taking the way that looks most like a limb at each fork.
std::vector<int> MainChain(const Figure& figure, int first);

struct LimbFit {
  LimbNodes nodes = kNoLimbNodes;  // The hand or foot may be absent.
  Vec3 end{0};                     // Where that is, or would be.
  float length = 0;
  float cost = 0;  // Near 0 for a person's proportions; above 10 for a tail or a strand of hair.
};

struct LimbSearch {
  LimbKind kind = LimbKind::kArm;
  std::vector<int> chain;  // From the trunk outwards.
  Vec3 midline{0};         // Where the limb and its twin leave the trunk.
  float min_length = 0;    // Of a segment.
  LimbNodes known = kNoLimbNodes;
};

// The three joints of a chain that are most like a limb's, passing over twist bones and helpers.
std::optional<LimbFit> FitLimb(const Figure& figure, const LimbSearch& search);

// Where a lower arm or leg ends that has no hand or foot below it.
Vec3 EstimateLimbEnd(const Figure& figure, int upper, int lower);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_LIMB_H_
