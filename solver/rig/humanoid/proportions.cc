#include "solver/rig/humanoid/proportions.h"

#include "solver/math/rotation.h"

namespace sinew {
namespace {

// An absent bone turns with its parent, and the top one that is present carries the chest.
std::array<float, 3> SpineShares(const PerBone<bool>& present) {
  const std::array<bool, 3> has = {present[Bone::kSpine], present[Bone::kChest],
                                   present[Bone::kUpperChest]};
  const auto count = static_cast<float>(std::ranges::count(has, true));
  std::array<float, 3> shares{};
  float share = -1;
  float seen = 0;
  for (int i = 0; i < 3; ++i) {
    if (has[i]) {
      share = count == 1 ? 0.7F : seen / (count - 1);
      seen += 1;
    }
    shares[i] = share;
  }
  return shares;
}

}  // namespace

Proportions::Proportions(const Humanoid& humanoid)
    : present(humanoid.present),
      eyes(humanoid.eyes - kUp * humanoid.stance_drop),
      eyes_from_head(humanoid.eyes - humanoid.position[Bone::kHead]),
      eye_height(eyes.y),
      trunk_length(Length(humanoid.position[Bone::kHead] - humanoid.position[Bone::kHips])),
      spine_share(SpineShares(humanoid.present)) {
  for (const Bone bone : kBones) {
    offset[bone] = humanoid.position[bone] - humanoid.position[ParentBone(bone).value_or(bone)];
  }
  for (const Side side : kSides) {
    const auto length = [&](Bone left) {
      return std::max(Length(offset[OnSide(left, side)]), 1e-3F);
    };
    arms[side] = {length(Bone::kForearmL), length(Bone::kHandL)};
    legs[side] = {length(Bone::kLowerLegL), length(Bone::kFootL)};
    toes[side] = humanoid.position[OnSide(Bone::kToeL, side)];
    ankles[side] = humanoid.position[OnSide(Bone::kFootL, side)];
  }
  leg_length = (legs[kLeft].length() + legs[kRight].length()) / 2;
  between_thighs = (offset[Bone::kUpperLegL] + offset[Bone::kUpperLegR]) * 0.5F;
  thighs_from_eyes = humanoid.position[Bone::kHips] + between_thighs - humanoid.eyes;
}

}  // namespace sinew
