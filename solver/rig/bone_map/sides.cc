#include <absl/strings/str_cat.h>

#include <algorithm>

#include "solver/rig/bone_map/checks.h"
#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/facing.h"
#include "solver/rig/bone_map/limb.h"

namespace sinew {
namespace {

// Votes on whether `ahead` is the way that the figure faces, whatever its bones' sides.
class FacingVote {
 public:
  FacingVote(const Figure& figure, const BoneMap& map, const Vec3& ahead)
      : figure_(figure), map_(map), ahead_(ahead) {}

  // From about -8 for plainly backwards to 8.
  float Total() const {
    float total = 0;
    for (const Side side : kSides) {
      total += 1.5F * Foot(side, false) + Eye(side) + 0.5F * Thumb(side) +
               0.6F * Bend(LimbKind::kLeg, side) - 0.5F * Bend(LimbKind::kArm, side);
    }
    return total;
  }

  // Likewise, from only what is plain enough to speak against names: feet that clearly point one
  // way, toes, eyes and thumbs. Modellers bend a straight limb either way, and end markers point
  // anywhere.
  float Plain() const {
    float total = 0;
    for (const Side side : kSides) {
      const float foot = Foot(side, figure_.has_skin);
      const float weight = map_.Has(OnSide(Bone::kToeL, side)) ? 2 : 1.5F;
      total += weight * foot * foot * foot + Eye(side) + 0.5F * Thumb(side);
    }
    return total;
  }

 private:
  Vec3 At(Bone bone) const { return figure_.skeleton.Position(map_[bone]); }

  // From -1 to 1, and whole when `offset` reaches `plain` ahead.
  float Vote(const Vec3& offset, float plain) const {
    return std::clamp(glm::dot(offset, ahead_) / std::max(plain, 1e-12F), -1.0F, 1.0F);
  }

  float Foot(Side side, bool by_skin_alone) const {
    const auto [thigh, shin, foot] = LimbBones(LimbKind::kLeg, side);
    if (!map_.Has(foot)) return 0;
    Vec3 sum(0);
    float count = 0;
    for (const int node : figure_.skeleton.Subtree(map_[foot])) {
      const bool has_skin = figure_.patches[node].vertices > 0;
      if (!has_skin && (by_skin_alone || node == map_[foot] || !figure_.may_be_bone[node]))
        continue;
      sum += (has_skin ? figure_.patches[node].centre : figure_.skeleton.Position(node)) - At(foot);
      ++count;
    }
    return count == 0 ? 0 : Vote(sum / count, 0.12F * glm::distance(At(thigh), At(shin)));
  }

  float Eye(Side side) const {
    const Bone eye = OnSide(Bone::kEyeL, side);
    return map_.Has(eye) ? Vote(At(eye) - At(Bone::kHead), 0.025F * figure_.extent) : 0;
  }

  float Thumb(Side side) const {
    const Bone thumb = FingerBone(side, Finger::kThumb, 1);
    const Bone finger = FingerBone(side, Finger::kMiddle, 0);
    if (!map_.Has(thumb) || !map_.Has(finger)) return 0;
    return Vote(At(thumb) - At(finger), 0.015F * figure_.extent);
  }

  // How far the elbow or knee stands out ahead.
  float Bend(LimbKind kind, Side side) const {
    const auto [upper, lower, end] = LimbBones(kind, side);
    const Vec3 tip = map_.Has(end) ? At(end) : EstimateLimbEnd(figure_, map_[upper], map_[lower]);
    const Vec3 limb = tip - At(upper);
    return Vote(Perpendicular(At(lower) - At(upper), UnitOr(limb, kUp)), 0.03F * glm::length(limb));
  }

  const Figure& figure_;
  const BoneMap& map_;
  Vec3 ahead_;
};

Vec3 LeftToRight(const Skeleton& skeleton, const BoneMap& map, Bone left) {
  return skeleton.Position(map(left, kRight)) - skeleton.Position(map(left, kLeft));
}

// The earliest tier that found a part of a pair of limbs, which is what decided their sides.
BoneTier DecidingTier(const BoneMap& map, LimbKind kind) {
  BoneTier tier = BoneTier::kStructure;
  for (const Side side : kSides) {
    for (const Bone bone : LimbBones(kind, side)) {
      if (map.Has(bone)) tier = std::min(tier, map.Tier(bone));
    }
  }
  return tier;
}

// How much the names of a pair of limbs speak for the sides that the map gives them. Names that no
// preset knows may still say "left" and "right".
float WeightOfNames(const Figure& figure, const BoneMap& map, LimbKind kind) {
  constexpr float kTableWeight = 10;
  constexpr float kNameWeight = 1.25F;  // Both pairs together count for less than two plain feet.
  const BoneTier tier = DecidingTier(map, kind);
  if (tier != BoneTier::kStructure) return tier == BoneTier::kTable ? kTableWeight : kNameWeight;
  const Bone upper = LimbBones(kind, kLeft)[0];
  const std::optional<Side> left = figure.names[map(upper, kLeft)].side;
  const std::optional<Side> right = figure.names[map(upper, kRight)].side;
  if (!left || !right || left == right) return 0;
  return left == kLeft ? kNameWeight : -kNameWeight;
}

Vec3 FindRight(const Figure& figure, const BoneMap& map, std::vector<std::string>& warnings) {
  const Skeleton& skeleton = figure.skeleton;
  const Vec3 up = FindCharacterAxes(skeleton, map).up;
  const Vec3 right = UnitOr(Perpendicular(LeftToRight(skeleton, map, Bone::kUpperArmL), up),
                            measure::AnyAcross(up));
  const Vec3 ahead = glm::cross(up, right);
  const bool legs_agree = glm::dot(LeftToRight(skeleton, map, Bone::kUpperLegL), right) > 0;
  const BoneTier arms = DecidingTier(map, LimbKind::kArm);
  const BoneTier legs = DecidingTier(map, LimbKind::kLeg);
  const FacingVote vote(figure, map, ahead);
  const float shape = vote.Total();
  const auto warn_if_backwards = [&](float votes) {
    if (votes >= -2) return;
    warnings.emplace_back(
        "feet and face point backwards if the sides are as given: left and right may be swapped");
  };
  if (legs_agree && std::max(arms, legs) <= BoneTier::kTable) {
    warn_if_backwards(shape);
    return right;
  }
  // Most formats have their figures face +Z, or -Y where Z is up.
  const float custom = ahead.z - ahead.y;
  const float names = WeightOfNames(figure, map, LimbKind::kArm) +
                      (legs_agree ? 1.0F : -1.0F) * WeightOfNames(figure, map, LimbKind::kLeg);
  if (names != 0) {
    const float sign = vote.Plain() + names + custom >= 0 ? 1 : -1;
    warn_if_backwards(sign * vote.Plain());
    return sign * right;
  }
  if (std::abs(shape) < 0.3F) {
    warnings.emplace_back("nothing shows which way the figure faces: check left and right");
  }
  return shape + 0.1F * custom >= 0 ? right : -right;
}

// Swaps `first` and, if `with_rest`, the bones of its limb that come after it.
absl::Status SwapSides(const Skeleton& skeleton, Bone first, bool with_rest, BoneMap& map,
                       std::vector<std::string>& warnings) {
  const std::string fault =
      absl::StrCat("left and right are swapped: ", DescribeBone(skeleton, map, first),
                   " is on the character's right");
  bool was_named = false;
  for (const Bone left : kBones) {
    const bool follows = with_rest && LimbOf(left) == LimbOf(first) && SideOf(left) == kLeft;
    if (left != first && !follows) continue;
    for (const Side side : kSides) {
      const Bone bone = OnSide(left, side);
      if (!map.Has(bone)) continue;
      if (map.Tier(bone) == BoneTier::kOverride) return absl::InvalidArgumentError(fault);
      was_named = was_named || (map.Tier(bone) <= BoneTier::kPreset && left <= Bone::kEyeL);
    }
    map.Swap(left, OnSide(left, kRight));
  }
  if (was_named) warnings.push_back(fault + "; the map follows the geometry");
  return absl::OkStatus();
}

}  // namespace

absl::Status SettleSides(const Figure& figure, BoneMap& map, std::vector<std::string>& warnings) {
  const Skeleton& skeleton = figure.skeleton;
  const Vec3 right = FindRight(figure, map, warnings);
  for (const Bone left : {Bone::kUpperArmL, Bone::kUpperLegL, Bone::kShoulderL, Bone::kHandL,
                          Bone::kFootL, Bone::kEyeL}) {
    const Bone twin = OnSide(left, kRight);
    if (!map.Has(left) || !map.Has(twin)) continue;
    const bool starts_limb = left == Bone::kUpperArmL || left == Bone::kUpperLegL;
    // Attached bones go with their limbs, even if those are crossed.
    const bool is_attached = left == Bone::kShoulderL
                                 ? skeleton.IsAncestor(map[left], map[Bone::kUpperArmL])
                                 : skeleton.IsAncestor(map[*ParentBone(left)], map[left]);
    if (!starts_limb && left != Bone::kEyeL && is_attached) continue;
    if (glm::dot(LeftToRight(skeleton, map, left), right) >= 0) continue;
    if (absl::Status status = SwapSides(skeleton, left, starts_limb, map, warnings); !status.ok()) {
      return status;
    }
    if (left == Bone::kFootL) map.Swap(Bone::kToeL, Bone::kToeR);
  }
  return absl::OkStatus();
}

}  // namespace sinew
