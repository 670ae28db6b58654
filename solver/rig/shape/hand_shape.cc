#include "solver/rig/shape/hand_shape.h"

#include "solver/math/segments.h"

namespace sinew {
namespace {

constexpr std::array<float, kJointsPerFinger> kFingerLimits = {Degrees(90), Degrees(105),
                                                               Degrees(75)};
constexpr std::array<float, kJointsPerFinger> kThumbLimits = {Degrees(35), Degrees(55),
                                                              Degrees(70)};
constexpr float kGripSlant = Degrees(18);

// The axes of an OpenXR joint whose bone runs along `along` and whose pad faces about `pad`.
Quat JointAxes(const Vec3& along, const Vec3& pad) {
  const Vec3 z = -UnitOr(along, {0, 0, -1});
  const Vec3 y = UnitOr(Perpendicular(-pad, z), UnitOr(Perpendicular(kUp, z), {1, 0, 0}));
  return FromAxes(glm::cross(y, z), y, z);
}

float FingerRadius(const FingerShape& finger, const std::vector<Vec3>& points, const Vec3& wrist,
                   float palm_length) {
  if (points.size() < kFewestSkinPoints) return 0.09F * palm_length;
  // A little under the median, because the base of a finger spreads into the palm.
  const float radius = Percentile(points, 0.45F, [&](const Vec3& point) {
    float nearest = palm_length;
    for (int joint = 0; joint < kJointsPerFinger; ++joint) {
      const Capsule bone{wrist + finger.joints[joint], wrist + finger.joints[joint + 1]};
      nearest = std::min(nearest, Length(point - NearestOnAxis(bone, point)));
    }
    return nearest;
  });
  return Clamp(radius, 0.03F * palm_length, 0.25F * palm_length);
}

FingerShape MeasureFinger(Side side, Finger which, const Humanoid& humanoid, const Vec3& tip,
                          const Skin& skin, float palm_length) {
  const Vec3 wrist = humanoid.position[OnSide(Bone::kHandL, side)];
  FingerShape finger{.limits = which == Finger::kThumb ? kThumbLimits : kFingerLimits,
                     .hinge = {0, 0, -Outward(side)}};
  // A finger that the rig lacks altogether still bends, for other rigs that are shown its poses.
  const bool exists = humanoid.present[FingerBone(side, which, 0)];
  for (int joint = 0; joint < kJointsPerFinger; ++joint) {
    const Bone bone = FingerBone(side, which, joint);
    finger.joints[joint] = humanoid.position[bone] - wrist;
    if (exists && !humanoid.present[bone]) finger.limits[joint] = 0;
  }
  finger.joints[3] = tip - wrist;
  finger.radius = FingerRadius(finger, skin.OfFinger(side, which), wrist, palm_length);
  const Vec3 last = finger.joints[3] - finger.joints[2];
  finger.joints[3] -= NoLongerThan(last * 0.5F, finger.radius);
  return finger;
}

// A power grip crosses the palm just short of the knuckles, and slants up to the index finger's.
Transform MeasurePalm(Side side, const HandShape& hand, std::vector<Vec3> points, const Vec3& wrist,
                      float palm_length, float thickest) {
  Vec3 place(0);
  float lowest = hand.fingers[1].joints[0].y;
  for (int finger = 1; finger < kFingerCount; ++finger) {
    const FingerShape& shape = hand.fingers[finger];
    place += shape.joints[0] * 0.25F;
    lowest = std::min(lowest, shape.joints[0].y - 1.1F * shape.radius);
  }
  place.x -= Outward(side) * 0.14F * palm_length;
  std::erase_if(points, [&](const Vec3& point) {
    const Vec3 apart = (point - wrist - place) * (1 / palm_length);
    return std::abs(apart.x) > 0.15F || std::abs(apart.z) > 0.35F || std::abs(apart.y) > thickest;
  });
  place.y = lowest;
  if (points.size() >= kFewestSkinPoints) {
    const float skin = Percentile(points, 0.15F, [](const Vec3& point) { return point.y; });
    place.y = std::min(lowest, skin - wrist.y);
  }
  const Vec3 along(Outward(side) * std::sin(kGripSlant), 0, -std::cos(kGripSlant));
  return {place, FromAxes(glm::cross(along, -kUp), along, -kUp)};
}

}  // namespace

HandShape MeasureHand(Side side, const Humanoid& humanoid,
                      const std::array<Vec3, kFingerCount>& tips, const Skin& skin) {
  const Bone bone = OnSide(Bone::kHandL, side);
  const Vec3 wrist = humanoid.position[bone];
  const float palm_length =
      std::max(Length(humanoid.position[FingerBone(side, Finger::kMiddle, 0)] - wrist), 1e-3F);
  HandShape hand{.length = Length(tips[static_cast<int>(Finger::kMiddle)] - wrist)};
  for (int finger = 0; finger < kFingerCount; ++finger) {
    hand.fingers[finger] =
        MeasureFinger(side, static_cast<Finger>(finger), humanoid, tips[finger], skin, palm_length);
  }
  const Bone palm_bone = humanoid.present[bone] ? bone : OnSide(Bone::kForearmL, side);
  // A hand with fingers is flat, and what lies far from it is a sleeve. One without may be a ball.
  const float thickest = humanoid.present[FingerBone(side, Finger::kIndex, 0)] ? 0.4F : 1;
  hand.palm = MeasurePalm(side, hand, skin.Of({palm_bone}), wrist, palm_length, thickest);

  const float out = Outward(side);
  FingerShape& thumb = hand.fingers[0];
  hand.thumb_axes = JointAxes(thumb.joints[2] - thumb.joints[0], {0.6F * out, -0.35F, 0.7F});
  thumb.hinge = -AxisX(hand.thumb_axes);
  hand.thumb_opposed = JointAxes({0.42F * out, -0.8F, -0.42F}, {0.9F * out, 0.3F, 0.25F}) *
                       glm::conjugate(hand.thumb_axes);
  return hand;
}

}  // namespace sinew
