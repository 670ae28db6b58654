#include "tools/mannequin/posture.h"

#include <cmath>

#include "tools/mannequin/figure.h"

namespace sinew::mannequin {
namespace {

// The turn about `degrees` by its length.
Quat TurnBy(const Vec3& degrees) {
  const float angle = glm::length(degrees);
  return angle == 0 ? kNoRotation : glm::angleAxis(glm::radians(angle), degrees / angle);
}

ArmPosture MixArms(const ArmPosture& from, const ArmPosture& to, float share) {
  const auto mix = [&](float ArmPosture::*angle) {
    return std::lerp(from.*angle, to.*angle, share);
  };
  return {mix(&ArmPosture::forward),  mix(&ArmPosture::out),       mix(&ArmPosture::inward),
          mix(&ArmPosture::elbow),    mix(&ArmPosture::pronation), mix(&ArmPosture::flexion),
          mix(&ArmPosture::deviation)};
}

// Worked out for a right arm, and mirrored for a left one.
Transform ChestFromWrist(const ArmPosture& arm, Side side) {
  constexpr Quat kHangingFromWrist{0.5F, -0.5F, -0.5F, -0.5F};
  const Quat upper = TurnBy({arm.forward, 0, arm.out}) * TurnBy({0, arm.inward, 0});
  const Quat lower = upper * TurnBy({arm.elbow, 0, 0});
  const Quat hand = lower * TurnBy({0, arm.pronation, 0}) *
                    TurnBy({arm.deviation, 0, -arm.flexion}) * kHangingFromWrist;
  const Vec3 wrist = kRightArmJoint - kChestJoint + upper * Vec3(0, -kUpperArmLength, 0) +
                     lower * Vec3(0, -kForearmLength, 0);
  const float outward = Outward(side);
  return {OnSide(wrist, side), Quat(hand.w, hand.x, outward * hand.y, outward * hand.z)};
}

}  // namespace

Posture Mix(const Posture& from, const Posture& to, float share) {
  const auto mix = [&](float Posture::*angle) { return std::lerp(from.*angle, to.*angle, share); };
  return {glm::mix(from.shift, to.shift, share),
          mix(&Posture::heading),
          mix(&Posture::lean),
          mix(&Posture::twist),
          mix(&Posture::look_left),
          mix(&Posture::look_up),
          MixArms(from.left, to.left, share),
          MixArms(from.right, to.right, share)};
}

TrackingFrame Track(const Posture& posture) {
  const Quat heading = TurnBy({0, posture.heading, 0});
  const Transform hips{kHipsJoint + posture.shift, heading * TurnBy({-0.7F * posture.lean, 0, 0})};
  const Transform chest{hips * (kChestJoint - kHipsJoint),
                        heading * TurnBy({-posture.lean, 0, 0}) * TurnBy({0, posture.twist, 0})};
  const Transform head{
      chest * (kHeadJoint - kChestJoint),
      heading * TurnBy({0, posture.look_left, 0}) * TurnBy({posture.look_up, 0, 0})};
  TrackingFrame frame;
  frame.head = TrackedPose{head * Transform{kMidEyes - kHeadJoint}};
  frame.hands[kLeft].wrist = TrackedPose{chest * ChestFromWrist(posture.left, kLeft)};
  frame.hands[kRight].wrist = TrackedPose{chest * ChestFromWrist(posture.right, kRight)};
  return frame;
}

}  // namespace sinew::mannequin
