#include "solver/stages/arms/shoulders.h"

namespace sinew {
namespace {

constexpr float kMostClavicleTurn = Degrees(35);

// A raised hand lifts its shoulder, and one that reaches ahead or across brings it forward.
// `reach` is in the chest's frame and in arm lengths; the result is a rotation vector.
Vec3 Rhythm(Side side, const Vec3& reach) {
  const float lift = Degrees(14) * Ramp(reach.y, -0.1F, 1);
  const float ahead = -reach.z - 0.5F * std::min(0.0F, reach.x * Outward(side));
  return Vec3(0, Degrees(10) * Ramp(ahead, 0.4F, 1.1F), lift) * Outward(side);
}

}  // namespace

void SolveShoulder(Side side, const Vec3& wrist, const Proportions& proportions, BodyPose& body) {
  const Bone clavicle = OnSide(Bone::kShoulderL, side);
  const Bone upper_arm = OnSide(Bone::kUpperArmL, side);
  const Quat& chest = body.turn[Bone::kUpperChest];
  const Vec3& rest = proportions.offset[upper_arm];
  Quat turn = kNoRotation;
  if (proportions.present[clavicle]) {
    const Limb& arm = proportions.arms[side];
    const Vec3 goal = glm::conjugate(chest) * (wrist - body.position[clavicle]);
    Vec3 swing = Rhythm(side, (goal - rest) * (1 / arm.length()));
    const Vec3 bone = rest + glm::cross(swing, rest);
    const float distance = Length(goal - bone);
    if (const float strain = ReachStrain(distance, arm); strain > 0) {
      const Vec3 effect = glm::cross(bone, goal - bone) * (1 / distance);
      const float damping = 0.04F * glm::dot(rest, rest) + 1e-8F;
      const float given = SoftLimit(strain, 0.1F * arm.length(), 0.16F * arm.length());
      swing += effect * (given / (glm::dot(effect, effect) + damping));
    }
    turn = SmallTurn(NoLongerThan(swing, kMostClavicleTurn));
  }
  body.turn[clavicle] = chest * turn;
  body.position[upper_arm] = body.position[clavicle] + body.turn[clavicle] * rest;
}

}  // namespace sinew
