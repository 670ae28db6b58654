#include "solver/stages/arms/arms.h"

#include "solver/stages/arms/shoulders.h"

namespace sinew {
namespace {

constexpr float kForearmRollShare = 0.7F;
constexpr float kMostRoll = Degrees(235);  // Past it, the hand is taken to have come the other way.
constexpr float kFastestSwivel = 9;        // Radians a second.
constexpr float kGreatestSwivelAcceleration = 160;

// A hand that hangs loosely, with its palm to the thigh.
Transform RestingHand(Side side, const Proportions& proportions, const BodyPose& body) {
  const Quat& chest = body.turn[Bone::kUpperChest];
  const float out = Outward(side);
  const Vec3 shoulder = body.position[OnSide(Bone::kShoulderL, side)] +
                        chest * proportions.offset[OnSide(Bone::kUpperArmL, side)];
  const Vec3 along_body = chest * Vec3(0.2F * out, -0.97F, -0.12F);
  // Gravity takes over as the chest bends forward, while the hand is clear of the floor.
  const float length = proportions.arms[side].length();
  const float hanging = Ramp(AxisZ(chest).y, 0, 0.5F) * Ramp(shoulder.y, length, 1.4F * length);
  const Vec3 direction = UnitOr(along_body - kUp * (1.5F * hanging), -kUp);
  const Quat arm_down{0.76604F, 0, 0, -0.64279F * out};  // 80 degrees.
  const Quat turn = chest * arm_down;
  return {shoulder + direction * (0.95F * length), Swing(AxisX(turn) * out, direction) * turn};
}

// When the shoulder has given all that it can, the wrist falls up to 3 mm short, so that the elbow
// straightens gradually and does not snap.
Vec3 Unsnapped(const Vec3& wrist, const Vec3& shoulder, const Limb& arm) {
  const float distance = Length(wrist - shoulder);
  const float eased = SoftLimit(distance, 0.982F * arm.length(), 0.9998F * arm.length());
  return eased < distance ? Lerp(shoulder, wrist, eased / distance) : wrist;
}

// A unit swivel, no further than about 110 degrees from the natural one. A way to the far side
// passes through the natural swivel as it changes sides, so the elbow cannot flip.
glm::vec2 HumanSwivel(glm::vec2 way) {
  const float sure = std::max(glm::length(way), 0.3F);
  way.x = std::max(way.x, 0.35F * sure - 0.75F * std::abs(way.y));
  return glm::normalize(way);
}

}  // namespace

ElbowCircle::ElbowCircle(Side side, const Vec3& wrist, const Proportions& proportions,
                         const BodyPose& body)
    : LimbCircle(proportions.arms[side], body.position[OnSide(Bone::kUpperArmL, side)], wrist) {
  // The pole of an arm that reaches ahead and outward, swung to the axis by the shortest way. That
  // fails only for the opposite direction, which lies through the back.
  const float out = Outward(side);
  const Quat& chest = body.turn[Bone::kUpperChest];
  const Vec3 home_axis = chest * Vec3(0.64F * out, 0, -0.7684F);
  const Vec3 home_pole = chest * Vec3(0.4939F * out, -0.766F, 0.4114F);
  const float turn = glm::dot(home_pole, axis) / std::max(1 + glm::dot(home_axis, axis), 1e-3F);
  natural = UnitOr(Perpendicular(home_pole - (home_axis + axis) * turn, axis), home_pole);
  raised = glm::cross(natural, axis) * out;
}

ArmGoal Arm::Aim(Side side, const Targets& targets, const Proposal& proposal,
                 const Proportions& proportions, BodyPose& body) {
  const Target& target = targets.hands[side];
  ArmGoal goal{.hand = target.pose()};
  const bool pinned = targets.hand_sources[side] == HandSource::kPin;
  if (targets.reach_scale != 1 && !pinned) {
    const Vec3 shoulder =
        body.position[OnSide(Bone::kShoulderL, side)] +
        body.turn[Bone::kUpperChest] * proportions.offset[OnSide(Bone::kUpperArmL, side)];
    goal.hand.position = Lerp(shoulder, goal.hand.position, targets.reach_scale);
  }
  if (target.weight() < 1) {
    goal.hand = Blend(RestingHand(side, proportions, body), goal.hand, target.weight());
  }
  SolveShoulder(side, goal.hand.position, proportions, body);
  if (!pinned)
    goal.hand.position = Unsnapped(
        goal.hand.position, body.position[OnSide(Bone::kUpperArmL, side)], proportions.arms[side]);

  const ElbowCircle circle(side, goal.hand.position, proportions, body);
  Vec3 way =
      proposal.elbows[side] + circle.natural * Lerp(1, proposal.elbow_doubt, target.weight());
  if (const Target& tracker = targets.tracker(Tracker::kLeftElbow, side); tracker.present()) {
    const Vec3 seen = (tracker.pose().position - circle.root) * (20 / proportions.arms[side].upper);
    way = Lerp(way, seen + circle.natural, Square(tracker.weight()));
  }
  const glm::vec2 wanted =
      HumanSwivel({glm::dot(way, circle.natural), glm::dot(way, circle.raised)});
  goal.swivel = swivel_ == glm::vec2(0) ? wanted : FollowSwivel(circle, wanted, targets.seconds);
  swivel_ = goal.swivel;
  return goal;
}

// A wrist flicks far faster than an arm can swing, so the elbow is given inertia. A folded arm has
// more, because its elbow sweeps a wider circle.
glm::vec2 Arm::FollowSwivel(const ElbowCircle& circle, const glm::vec2& wanted, float seconds) {
  const float error = Atan2(wanted.y, wanted.x) - Atan2(swivel_.y, swivel_.x);
  const float agility = 1 / std::max(1.0F, 2.5F * circle.radius / circle.distance);
  const float step =
      swivel_inertia_
          .Step({error, 0, 0}, seconds, kFastestSwivel, kGreatestSwivelAcceleration * agility)
          .x;
  return HumanSwivel(swivel_ + glm::vec2(-swivel_.y, swivel_.x) * step);
}

// Follows the roll through 180 degrees. One that has wound too far is unwound smoothly.
float Arm::UnwrapRoll(float roll, float seconds) {
  roll_ = roll + 2 * kPi * std::floor((roll_ - roll) / (2 * kPi) + 0.5F);
  if (std::abs(roll_) > kMostRoll) {
    const float turn = std::copysign(2 * kPi, roll_);
    roll_ -= turn;
    roll_to_unwind_ += turn;
  }
  roll_to_unwind_ -= Clamp(roll_to_unwind_, -12 * seconds, 12 * seconds);
  return roll_ + roll_to_unwind_;
}

void Arm::Reach(Side side, const ArmGoal& goal, float seconds, const Proportions& proportions,
                BodyPose& body) {
  const float out = Outward(side);
  const ElbowCircle circle(side, goal.hand.position, proportions, body);
  const Vec3 pole = circle.Pole(goal.swivel);
  const UpperBoneAxes axes(circle, proportions.arms[side], pole);
  const Vec3 x = axes.along * out;
  const Quat upper_arm = FromAxes(x, glm::cross(axes.outer, x), axes.outer);
  const Quat flexed = upper_arm * Quat(axes.cos_half_flexion, 0, axes.sin_half_flexion * out, 0);

  // The twist of swing-twist. It has no meaning for a hand folded right back, so there it holds.
  const Quat wrist = glm::conjugate(flexed) * goal.hand.orientation;
  const bool defined = Square(wrist.x) + Square(wrist.w) > 0.05F;
  const float twist = Atan2(2 * wrist.x * wrist.w, Square(wrist.w) - Square(wrist.x));
  body.hand_roll[side] = UnwrapRoll(defined ? twist : roll_, seconds);
  body.forearm_roll[side] = kForearmRollShare * body.hand_roll[side];

  body.turn[OnSide(Bone::kUpperArmL, side)] = upper_arm;
  body.turn[OnSide(Bone::kForearmL, side)] = flexed * AboutX(body.forearm_roll[side]);
  body.turn[OnSide(Bone::kHandL, side)] = goal.hand.orientation;
  body.position[OnSide(Bone::kForearmL, side)] = circle.Middle(pole);
  body.position[OnSide(Bone::kHandL, side)] = circle.end();
}

}  // namespace sinew
