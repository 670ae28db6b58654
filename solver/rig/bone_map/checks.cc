#include "solver/rig/bone_map/checks.h"

#include <absl/strings/str_cat.h>

#include <optional>

#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/limb.h"

namespace sinew {
namespace {

bool IsCanonicalAncestor(Bone upper, Bone lower) {
  for (std::optional<Bone> above = ParentBone(lower); above; above = ParentBone(*above)) {
    if (above == upper) return true;
  }
  return false;
}

bool IsFingerOrFace(Bone bone) { return bone > Bone::kToeR; }

// Two bones that cannot both be right.
struct Conflict {
  Bone bone;
  Bone other;
  const char* relation;
};

std::optional<Conflict> FindHierarchyConflict(const Skeleton& skeleton, const BoneMap& map,
                                              Bone bone) {
  for (const Bone other : kBones) {
    if (!skeleton.IsAncestor(map[other], map[bone])) continue;
    if (IsCanonicalAncestor(bone, other)) return Conflict{other, bone, " lies above "};
    const bool may_hold_anything = other <= Bone::kNeck;
    if (!may_hold_anything && !IsCanonicalAncestor(other, bone)) {
      return Conflict{bone, other, " hangs from "};
    }
  }
  return std::nullopt;
}

// A bone that hangs outside its limb must at least be where the limb would put it.
std::optional<Conflict> FindPlaceConflict(const Figure& figure, const BoneMap& map, Bone bone) {
  const Skeleton& skeleton = figure.skeleton;
  const std::optional<Bone> parent = ParentBone(bone);
  if (!parent || !map.Has(*parent)) return std::nullopt;
  const bool is_attached = skeleton.IsAncestor(map[*parent], map[bone]);
  const float gap = skeleton.Distance(map[*parent], map[bone]);
  if (IsFingerOrFace(bone)) {
    const bool is_knuckle = *parent == Bone::kHandL || *parent == Bone::kHandR;
    const bool is_far = gap > (is_attached ? 0.5F : 0.2F) * figure.extent;
    if (is_far || (!is_attached && !is_knuckle && LimbOf(bone)))
      return Conflict{bone, *parent, " is apart from "};
    return std::nullopt;
  }
  const std::optional<Bone> grandparent = ParentBone(*parent);
  if (is_attached || !SideOf(*parent) || !grandparent || !SideOf(*grandparent) ||
      *grandparent <= Bone::kShoulderR || !map.Has(*grandparent)) {
    return std::nullopt;
  }
  const float above = skeleton.Distance(map[*grandparent], map[*parent]);
  const bool is_toe = bone >= Bone::kToeL;
  if (gap > (is_toe ? 1.0F : 3.0F) * above) return Conflict{bone, *parent, " is far from "};
  // A target for inverse kinematics may bear the name, while the limb goes on to the real bone.
  const bool is_bare = figure.has_skin && !figure.IsLiving(map[bone]);
  for (const int node : skeleton.Subtree(map[*parent]).subspan(1)) {
    if (is_bare && figure.patches[node].vertices > 0 &&
        skeleton.Distance(node, map[bone]) < 0.1F * above) {
      return Conflict{bone, *parent, " moves no vertex and hangs outside "};
    }
  }
  return std::nullopt;
}

// The one to give up: that of the later tier, or else the one that is out of place.
Bone Weaker(const BoneMap& map, const Conflict& conflict) {
  return map.Tier(conflict.other) > map.Tier(conflict.bone) ? conflict.other : conflict.bone;
}

absl::Status CheckLimb(const Figure& figure, const BoneMap& map, LimbKind kind, Side side) {
  const Skeleton& skeleton = figure.skeleton;
  const auto [upper, lower, end] = LimbBones(kind, side);
  const auto refuse = [&](Bone from, Bone to) {
    return absl::InvalidArgumentError(
        absl::StrCat("the segment from ", DescribeBone(skeleton, map, from), " to ",
                     DescribeBone(skeleton, map, to), " is too short to be part of a limb"));
  };
  const float upper_length = skeleton.Distance(map[upper], map[lower]);
  const float lower_length = map.Has(end) ? skeleton.Distance(map[lower], map[end]) : upper_length;
  const float trunk = skeleton.Distance(map[Bone::kHead], map(Bone::kUpperLegL, side));
  const float least = std::max(0.12F * std::max(upper_length, lower_length), 0.01F * trunk);
  if (upper_length <= least) return refuse(upper, lower);
  if (lower_length <= least) return refuse(lower, end);
  return absl::OkStatus();
}

// From between the limbs' upper joints to between their lowest ones.
Vec3 PairDirection(const Skeleton& skeleton, const BoneMap& map, LimbKind kind) {
  Vec3 sum(0);
  for (const Side side : kSides) {
    const auto [upper, lower, end] = LimbBones(kind, side);
    const Vec3 limb =
        skeleton.Position(map[map.Has(end) ? end : lower]) - skeleton.Position(map[upper]);
    sum += 0.5F * UnitOr(limb, Vec3(0));
  }
  return sum;
}

}  // namespace

std::string DescribeBone(const Skeleton& skeleton, const BoneMap& map, Bone bone) {
  return absl::StrCat(std::string(BoneName(bone)), " ('", skeleton.Name(map[bone]), "')");
}

absl::Status MendChains(const Figure& figure, BoneMap& map, std::vector<std::string>& warnings) {
  const Skeleton& skeleton = figure.skeleton;
  for (const Bone bone : kBones) {
    while (map.Has(bone)) {
      std::optional<Conflict> conflict = FindHierarchyConflict(skeleton, map, bone);
      if (!conflict) conflict = FindPlaceConflict(figure, map, bone);
      if (!conflict) break;
      const std::string fault =
          absl::StrCat(DescribeBone(skeleton, map, conflict->bone), conflict->relation,
                       DescribeBone(skeleton, map, conflict->other));
      const Bone weaker = Weaker(map, *conflict);
      if (map.Tier(weaker) == BoneTier::kOverride) {
        return absl::InvalidArgumentError("the bone map is broken: " + fault);
      }
      if (map.Tier(weaker) <= BoneTier::kPreset) {
        warnings.push_back(absl::StrCat(fault, ", so '", skeleton.Name(map[weaker]),
                                        "' is not taken for ", std::string(BoneName(weaker))));
      }
      map.Drop(weaker);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckBuild(const Figure& figure, const BoneMap& map) {
  const Skeleton& skeleton = figure.skeleton;
  for (const LimbKind kind : kLimbKinds) {
    for (const Side side : kSides) {
      if (absl::Status status = CheckLimb(figure, map, kind, side); !status.ok()) return status;
    }
  }
  if (map.Tier(Bone::kHips) < BoneTier::kPreset) return absl::OkStatus();
  const auto sum = [&](Bone left) {
    return skeleton.Position(map(left, kLeft)) + skeleton.Position(map(left, kRight));
  };
  const Vec3 down_trunk = sum(Bone::kUpperLegL) - sum(Bone::kUpperArmL);
  const Vec3 over_arms = 2.0F * skeleton.Position(map[Bone::kHead]) - sum(Bone::kUpperArmL);
  if (glm::dot(over_arms, down_trunk) > 0.5F * glm::dot(down_trunk, down_trunk)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "not a humanoid: ", DescribeBone(skeleton, map, Bone::kHead), " is not above the arms"));
  }
  const Vec3 legs = PairDirection(skeleton, map, LimbKind::kLeg);
  const Vec3 arms = PairDirection(skeleton, map, LimbKind::kArm);
  if (measure::Angle(legs, down_trunk) > Degrees(60) &&
      measure::Angle(arms, down_trunk) > Degrees(60) && glm::dot(arms, legs) > 0.7F) {
    return absl::InvalidArgumentError(absl::StrCat(
        "not a humanoid: it stands on ", DescribeBone(skeleton, map, Bone::kUpperArmL),
        " and its other three limbs; give the hips as an override if it is a person on all fours"));
  }
  return absl::OkStatus();
}

}  // namespace sinew
