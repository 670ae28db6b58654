#include "solver/stages/body/feet.h"

namespace sinew {
namespace {

// Lengths are in leg lengths.
constexpr float kFootRoom = 0.16F;       // Between the feet's middles: about a foot's length.
constexpr float kOutwardBias = 0.04F;    // Decides the way round for a foot that comes straight on.
constexpr float kDodgeRate = 30;         // A second.
constexpr float kAirborneLift = 0.025F;  // A foot this high is clear of the ground.
constexpr float kFreeLift = 0.07F;       // And one this high need not reach for it.
// A second squared, as a sprinter's foot has them.
constexpr float kLiftAcceleration = 100;
constexpr float kTiltAcceleration = 200;  // Of the tangent of half the angle.

}  // namespace

void StepRound(Side side, const Vec3& right, float leg_length, float seconds, Feet& feet) {
  const auto middle = [&](const Foot& foot) {
    return foot.place - foot.facing * (kFootRoom / 2 * leg_length);
  };
  const Vec3 apart = middle(feet[side]) - middle(feet[Opposite(side)]);
  const float overlap = kFootRoom * leg_length - Length(apart);
  if (overlap <= 0) return;
  const Vec3 outward = right * Outward(side);
  const Vec3 away = UnitOr(apart + outward * (kOutwardBias * leg_length), outward);
  const float share = Approach(kDodgeRate * Ramp(feet[side].lift, 0, kAirborneLift) * seconds);
  feet[side].place += away * (overlap * share);
}

Foothold SetDown(Side side, const Ground& ground, float seconds, const Proportions& proportions,
                 Foot& foot) {
  const float lift = std::max(
      0.0F, foot.eased_lift.Step(kUp * foot.lift, seconds, kLiftAcceleration * foot.haste).y);
  // Modified Rodrigues parameters, which are sound up to a whole turn.
  const Quat& tilt = foot.tilt;
  const Vec3 wanted =
      Vec3(tilt.x, tilt.y, tilt.z) * (std::copysign(2.0F, tilt.w) / (1 + std::abs(tilt.w)));
  const Vec3 eased = foot.eased_tilt.Step(wanted, seconds, kTiltAcceleration * foot.haste);
  Foothold hold{.toe = foot.place + kUp * (ground.height + proportions.toes[side].y +
                                           lift * proportions.leg_length),
                .turn = YawToward(foot.facing) * Unit(Quat(1 - glm::dot(eased, eased) / 4, eased)),
                .freedom = Ramp(lift, 0, kFreeLift),
                .haste = foot.haste};
  if (ground.normal != kUp) hold.turn = Swing(kUp, UnitOr(ground.normal, kUp)) * hold.turn;
  return hold;
}

void CarryFeet(const Carry& carry, Feet& feet) {
  for (Foot& foot : feet) {
    foot.place = carry.Point(foot.place);
    foot.facing = carry.Direction(foot.facing);
  }
}

}  // namespace sinew
