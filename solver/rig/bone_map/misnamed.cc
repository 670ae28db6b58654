#include "solver/rig/bone_map/misnamed.h"

#include <algorithm>

#include "solver/rig/bone_map/by_topology.h"
#include "solver/rig/bone_map/limb.h"

namespace sinew {
namespace {

constexpr float kLeastEvenness = 0.35F;

// A limb's shorter segment over its longer one; 0 if it lacks one.
float Evenness(const Skeleton& skeleton, const BoneMap& map, LimbKind kind, Side side) {
  const auto [upper, lower, end] = LimbBones(kind, side);
  if (!map.Has(upper) || !map.Has(lower) || !map.Has(end)) return 0;
  const float first = skeleton.Distance(map[upper], map[lower]);
  const float second = skeleton.Distance(map[lower], map[end]);
  return std::min(first, second) / std::max({first, second, 1e-9F});
}

void DropIfNamed(Bone bone, BoneMap& map) {
  if (map.Has(bone) && map.Tier(bone) == BoneTier::kPreset) map.Drop(bone);
}

}  // namespace

void RefitMisnamedLimbs(const Figure& figure, float min_length, BoneMap& map) {
  for (const LimbKind kind : kLimbKinds) {
    for (const Side side : kSides) {
      const auto [upper, lower, end] = LimbBones(kind, side);
      if (!map.Has(end) || Evenness(figure.skeleton, map, kind, side) >= kLeastEvenness) continue;
      BoneMap tried = map;
      DropIfNamed(upper, tried);
      DropIfNamed(lower, tried);
      if (kind == LimbKind::kArm) DropIfNamed(OnSide(Bone::kShoulderL, side), tried);
      MapLimbsByTopology(figure, min_length, BoneTier::kTopology, tried);
      if (Evenness(figure.skeleton, tried, kind, side) >= kLeastEvenness) map = tried;
    }
  }
}

void DropMisnamedTrunkBones(const Skeleton& skeleton, BoneMap& map) {
  for (const Bone bone :
       {Bone::kUpperArmL, Bone::kUpperArmR, Bone::kUpperLegL, Bone::kUpperLegR, Bone::kLowerLegL}) {
    if (!map.Has(bone)) return;
  }
  const auto middle = [&](Bone left) {
    return 0.5F * (skeleton.Position(map(left, kLeft)) + skeleton.Position(map(left, kRight)));
  };
  // 0 at the thighs and 1 at the arms.
  const Vec3 trunk = middle(Bone::kUpperArmL) - middle(Bone::kUpperLegL);
  const auto height = [&](Bone bone) {
    return glm::dot(skeleton.Position(map[bone]) - middle(Bone::kUpperLegL), trunk) /
           std::max(glm::dot(trunk, trunk), 1e-18F);
  };
  const float thigh = skeleton.Distance(map[Bone::kUpperLegL], map[Bone::kLowerLegL]);
  if (map.Has(Bone::kHips) && -height(Bone::kHips) * glm::length(trunk) > thigh) {
    DropIfNamed(Bone::kHips, map);
  }
  const int girdle = skeleton.CommonAncestor(map[Bone::kUpperArmL], map[Bone::kUpperArmR]);
  for (const Bone bone : {Bone::kChest, Bone::kUpperChest}) {
    if (skeleton.IsAncestor(girdle, map[bone]) && height(bone) > 1) DropIfNamed(bone, map);
  }
}

}  // namespace sinew
