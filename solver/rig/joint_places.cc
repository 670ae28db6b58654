#include "solver/rig/joint_places.h"

#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/limb.h"

namespace sinew {
namespace {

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
  const SkinPatch& patch = figure.patches[map[bone]];
  // Vertices crowd at a finger's end, so their centre lies past its middle.
  const Vec3 tip = last + 1.6F * (patch.centre - last);
  if (patch.vertices > 0 && is_plausible(tip)) return tip;
  return std::nullopt;
}

}  // namespace

JointPlaces FindJointPlaces(const Figure& figure, const BoneMap& map) {
  JointPlaces places;
  for (const Bone bone : kBones) {
    const Side side = SideOf(bone).value_or(kLeft);
    if (map.Has(bone)) {
      places.joint[bone] = figure.pivots[map[bone]];
    } else if (bone == OnSide(Bone::kHandL, side) || bone == OnSide(Bone::kFootL, side)) {
      const Bone lower = *ParentBone(bone);
      places.joint[bone] = EstimateLimbEnd(figure, map[*ParentBone(lower)], map[lower]);
    } else if (bone == OnSide(Bone::kShoulderL, side)) {
      places.joint[bone] = figure.pivots[map(Bone::kUpperArmL, side)];
    } else if (bone == Bone::kNeck) {
      places.joint[bone] = figure.pivots[map[Bone::kHead]];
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
