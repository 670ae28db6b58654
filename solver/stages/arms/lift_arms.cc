#include "solver/stages/arms/lift_arms.h"

#include "solver/stages/arms/obstacles.h"

namespace sinew {
namespace {

constexpr int kLiftPasses = 40;
constexpr float kLargestLift = 0.08F;  // Radians in one pass.

void SwingArm(Side side, const Quat& swing, BodyPose& body) {
  const Vec3 shoulder = body.position[OnSide(Bone::kUpperArmL, side)];
  for (const Bone bone : kBones) {
    const bool in_arm =
        (bone >= Bone::kUpperArmL && bone <= Bone::kHandR) || bone >= Bone::kThumb1L;
    if (!in_arm || SideOf(bone) != side) continue;
    body.turn[bone] = swing * body.turn[bone];
    body.position[bone] = shoulder + swing * (body.position[bone] - shoulder);
  }
}

}  // namespace

void LiftArmsClear(const EquippedRig& equipped, float margin, BodyPose& body) {
  const Obstacles obstacles(equipped, body);
  const PartSet against = obstacles.Solid(kTrunkAndLegs);
  for (const Side side : kSides) {
    const ArmPlace arm{body.position[OnSide(Bone::kUpperArmL, side)],
                       body.position[OnSide(Bone::kForearmL, side)],
                       JointOf(body, OnSide(Bone::kHandL, side))};
    const auto [upper, lower] = ArmCapsules(equipped.arms[side], arm, margin);
    Capsule hand = Placed(arm.hand, equipped.capsules[OnSide(BodyPart::kHandL, side)]);
    hand.radius += margin;
    Quat swing = kNoRotation;
    for (int pass = 0; pass < kLiftPasses; ++pass) {
      const Transform swung{arm.shoulder - swing * arm.shoulder, swing};
      Contact deepest;
      for (const Capsule& part : {upper, lower, hand}) {
        const Probe probe{Placed(swung, part), part.radius > margin ? against : 0};
        const Overlap overlap = obstacles.Find(probe);
        if (overlap.depth > deepest.depth) deepest = obstacles.ContactOf(probe.capsule, overlap);
      }
      if (deepest.depth < 1e-4F) break;
      const Vec3 effect = glm::cross(deepest.point - arm.shoulder, deepest.normal);
      const Vec3 turn = effect * (deepest.depth / (glm::dot(effect, effect) + 1e-4F));
      swing = SmallTurn(NoLongerThan(turn, kLargestLift)) * swing;
    }
    if (swing != kNoRotation) SwingArm(side, swing, body);
  }
}

}  // namespace sinew
