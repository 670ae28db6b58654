#include "solver/stages/body/ankle.h"

#include "solver/frame/two_bone.h"

namespace sinew {

// The values in this file were tuned on motion capture.

float DepthInGround(const Transform& foot, Side side, const Ground& ground,
                    const Proportions& proportions) {
  constexpr float kAnkleOnEdge = 0.5F;  // The share of its height that a tipped foot keeps.
  const Vec3 toe_from_ankle = foot.orientation * proportions.offset[OnSide(Bone::kToeL, side)];
  // The ground's height is given at the toe, and a slope puts the heel above or below that.
  const float slope = glm::dot(Level(toe_from_ankle), ground.normal) / ground.normal.y;
  const float upright = Clamp(glm::dot(AxisY(foot.orientation), ground.normal), kAnkleOnEdge, 1);
  const float lowest = std::max(proportions.toes[side].y - toe_from_ankle.y,
                                proportions.ankles[side].y * upright + slope);
  return ground.height + lowest - foot.position.y;
}

float EasedReach(float distance, const Limb& leg, float freedom) {
  // In leg lengths: where the foot begins to give, and the most that the leg stretches.
  constexpr float kPlanted = 0.982F;
  constexpr float kLifted = 0.95F;
  constexpr float kStraight = 0.9995F;
  constexpr float kStraightInAir = 0.985F;
  return SoftLimit(distance, Lerp(kPlanted, kLifted, freedom) * leg.length(),
                   Lerp(kStraight, kStraightInAir, freedom) * leg.length());
}

Transform FootWithinReach(const Foothold& hold, const Vec3& toe_from_ankle, const Vec3& hip,
                          float reach) {
  constexpr float kMostHeelLift = Degrees(55);
  constexpr float kToeDamping = 0.02F;  // In squared foot lengths, for a roll that gains no reach.
  constexpr float kAirborneRollLoss =
      0.7F;  // The share of its roll that a lifted foot goes without.
  const Vec3 lever = -(hold.turn * toe_from_ankle);
  const Vec3 span = hip - (hold.toe + lever);
  const float distance = Length(span);
  if (distance <= reach) return {hold.toe + lever, hold.turn};

  // Rolled by an angle a, the ankle comes nearer by about gain sin a + loss (cos a - 1).
  const Vec3 axis = -AxisX(hold.turn);
  const float gain = std::max(0.0F, glm::dot(glm::cross(axis, lever), span) / distance);
  const float loss = std::max(0.0F, glm::dot(lever, span) / distance);
  const float strain = (distance - reach) * (1 - kAirborneRollLoss * hold.freedom);
  const float damping = kToeDamping * glm::dot(lever, lever) + 1e-9F;
  const float first = strain * gain / (Square(gain) + damping);
  const float wanted = first + loss * Square(first) / 2 * gain / (Square(gain) + damping);
  // Rolling past the line from toe to hip would lose reach again.
  const float most = std::min(kMostHeelLift, Atan2(gain, loss)) + 1e-4F;
  const Quat turn = SmallTurn(axis * SoftLimit(wanted, most / 2, most)) * hold.turn;
  return {hip + NoLongerThan(hold.toe - turn * toe_from_ankle - hip, reach), turn};
}

Quat ToeRaised(const Transform& foot, const Vec3& toe_from_ankle, float lowest) {
  const Vec3 toe = foot.orientation * toe_from_ankle;
  const float length = Length(toe);
  if (foot.position.y + toe.y >= lowest || length == 0) return foot.orientation;
  const float rise = Clamp((lowest - foot.position.y) / length, -1, 1);
  const Vec3 raised = UnitOr(Level(toe), Vec3(0)) * std::sqrt(1 - Square(rise)) + kUp * rise;
  return Swing(toe * (1 / length), UnitOr(raised, -kUp)) * foot.orientation;
}

Vec3 BesideHip(const Vec3& ankle, const Vec3& hip, const Limb& leg, const Vec3& outward) {
  constexpr float kFoldedReach = 0.34F;  // In leg lengths, as is the push.
  constexpr float kMostPush = 0.16F;
  const Vec3 reach = ankle - hip;
  const float crowding = Square(kFoldedReach * leg.length()) - glm::dot(reach, reach);
  if (crowding <= 0) return ankle;
  const float push =
      kMostPush * leg.length() * Ramp(crowding, 0, Square(kFoldedReach * leg.length()));
  const Vec3 aside = Level(reach + outward * push);
  // What is still too near goes further along the floor, and not into it.
  const float least = Square(LimbCircle(leg, hip, hip).distance) - Square(reach.y);
  const float distance = std::sqrt(std::max(least, glm::dot(aside, aside)));
  return hip + kUp * reach.y + UnitOr(aside, outward) * distance;
}

}  // namespace sinew
