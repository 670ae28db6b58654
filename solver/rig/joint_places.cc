#include "solver/rig/joint_places.h"

#include "solver/bone_map/directions.h"

namespace sinew {
namespace {

// The end of a lower arm or leg that has no hand or foot.
Vec3 LimbEnd(const Figure& figure, int upper, int lower, float usual_ratio) {
  const Skeleton& skeleton = figure.skeleton;
  const Vec3 joint = skeleton.Position(lower);
  const Vec3 above = joint - skeleton.Position(upper);
  const float upper_length = glm::length(above);

  Vec3 sum(0);
  int count = 0;
  for (const int child : skeleton.Children(lower)) {
    if (skeleton.Distance(child, lower) < 0.5F * upper_length) continue;
    sum += skeleton.Position(child) - joint;
    ++count;
  }
  // Several children are knuckles, which lie beyond the wrist.
  if (count > 0) return joint + sum * ((count > 1 ? 0.85F : 1.0F) / static_cast<float>(count));

  const Vec3 to_flesh = figure.flesh[lower].centre - joint;
  const bool has_flesh =
      figure.flesh[lower].vertices > 0 && glm::length(to_flesh) > 0.25F * upper_length;
  return joint + usual_ratio * (has_flesh ? glm::normalize(to_flesh) * upper_length : above);
}

std::optional<Vec3> FindFingertip(const Figure& figure, const BoneMap& map, Side side,
                                  Finger finger) {
  int joint = kJointsPerFinger - 1;
  while (joint >= 0 && !map.Has(FingerBone(side, finger, joint))) --joint;
  if (joint < 0) return std::nullopt;
  const Skeleton& skeleton = figure.skeleton;
  const Bone bone = FingerBone(side, finger, joint);
  const Vec3 last = skeleton.Position(map[bone]);
  const Vec3 before = last - skeleton.Position(map[*map.MappedParent(bone)]);
  const auto is_plausible = [&](const Vec3& tip) {
    const float ratio = glm::distance(tip, last) / glm::length(before);
    return ratio > 0.2F && ratio < 2.5F && measure::Angle(before, tip - last) < Degrees(80);
  };
  for (const int child : skeleton.Children(map[bone])) {
    if (is_plausible(skeleton.Position(child))) return skeleton.Position(child);
  }
  const Flesh& flesh = figure.flesh[map[bone]];
  // Vertices crowd at a finger's end, so their centre lies past its middle.
  const Vec3 tip = last + 1.6F * (flesh.centre - last);
  if (flesh.vertices > 0 && is_plausible(tip)) return tip;
  return std::nullopt;
}

}  // namespace

JointPlaces FindJointPlaces(const Figure& figure, const BoneMap& map) {
  JointPlaces places;
  for (const Bone bone : kBones) {
    const Side side = SideOf(bone).value_or(kLeft);
    if (map.Has(bone)) {
      places.joint[bone] = figure.skeleton.Position(map[bone]);
    } else if (bone == OnSide(Bone::kHandL, side)) {
      places.joint[bone] =
          LimbEnd(figure, map(Bone::kUpperArmL, side), map(Bone::kForearmL, side), 0.9F);
    } else if (bone == OnSide(Bone::kFootL, side)) {
      places.joint[bone] =
          LimbEnd(figure, map(Bone::kUpperLegL, side), map(Bone::kLowerLegL, side), 0.95F);
    } else if (bone == OnSide(Bone::kShoulderL, side)) {
      places.joint[bone] = figure.skeleton.Position(map(Bone::kUpperArmL, side));
    } else if (bone == Bone::kNeck) {
      places.joint[bone] = figure.skeleton.Position(map[Bone::kHead]);
    } else {
      places.joint[bone] = places.joint[*ParentBone(bone)];
    }
  }
  for (const Side side : kSides) {
    for (int finger = 0; finger < kFingerCount; ++finger) {
      places.fingertip[side][finger] =
          FindFingertip(figure, map, side, static_cast<Finger>(finger));
    }
  }
  return places;
}

}  // namespace sinew
