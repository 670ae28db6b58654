#include "solver/stages/arms/arm_clearance.h"

namespace sinew {
namespace {

// The values below were tuned on motion capture and on recorded games, for few pops.
// How fast a correction may change beyond the motion of its goal.
constexpr float kSwivelSpeed = 7;  // Radians a second.
constexpr float kTurnSpeed = 8;
constexpr float kShiftSpeed = 2.2F;  // Metres a second.
constexpr float kElbowRadiusSpeed = 0.6F;
// The share of its last step from which a motion goes on, so that it cannot reverse at full speed.
constexpr float kMomentum = 0.6F;
// A correction shrinks with this time constant, between these shares of the speeds above.
constexpr float kShrinkSeconds = 0.08F;
constexpr float kSlowestShrink = 0.0175F;
constexpr float kFastestShrink = 0.35F;
constexpr float kRadiansPerHalfSine = 2.2F;  // A little over 2, to cover turns of up to 80 degrees.
// Metres from the wrist at which an item's turn makes up for a shift, and the other way round.
constexpr float kBladeLever = 0.25F;
constexpr float kHiltLever = 0.1F;
// An arm counts as stuck from the first of these depths to the second, in metres.
constexpr float kNearlyStuck = 0.002F;
constexpr float kStuck = 0.01F;
constexpr float kNearItsLimit = 0.9F;  // Of the greatest shift.
// The reach, in arm lengths, over which an elbow's radius comes to be limited.
constexpr float kBentArm = 0.75F;
constexpr float kStraightArm = 0.85F;
// A first frame shrinks and pushes by turns, as if this many frames of this length had passed.
constexpr int kFirstFrameRounds = 12;
constexpr float kRoundSeconds = 0.03F;
// A shoulder moves by a multiple of the depth that is left, up to a share of the arm's length.
constexpr float kShoulderGain = 2;
constexpr float kMostShoulderPush = 0.08F;
constexpr float kShoulderSeconds = 0.15F;  // A time constant.

Correction Rotated(const Quat& turn, const Correction& correction) {
  if (correction.shift == Vec3(0) && correction.turn == Vec3(0)) return correction;
  return {correction.swivel, turn * correction.shift, turn * correction.turn};
}

float Shrunk(float offset, float speed, float seconds) {
  const float size = std::abs(offset);
  const float step = Clamp(size * Approach(seconds / kShrinkSeconds),
                           kSlowestShrink * speed * seconds, kFastestShrink * speed * seconds);
  return std::copysign(std::max(size - step, 0.0F), offset);
}

Vec3 Shrunk(const Vec3& offset, float speed, float seconds) {
  return offset == Vec3(0) ? offset : NoLongerThan(offset, Shrunk(Length(offset), speed, seconds));
}

Correction Shrunk(const Correction& correction, float seconds) {
  return {Shrunk(correction.swivel, kSwivelSpeed, seconds),
          Shrunk(correction.shift, kShiftSpeed, seconds),
          Shrunk(correction.turn, kTurnSpeed, seconds)};
}

Correction SearchAfresh(CorrectionSearch& search) {
  Correction correction = search.Run({search.BestSwivel()});
  for (int round = 0; round < kFirstFrameRounds; ++round)
    correction = search.Run(Shrunk(correction, kRoundSeconds));
  return correction;
}

Correction SearchFrom(const Correction& last, const ArmTask& task, const StepLimits& limits,
                      CorrectionSearch& search) {
  Correction start = Shrunk(last, task.seconds);
  start.swivel =
      Clamp(start.swivel, limits.from.swivel - limits.swivel, limits.from.swivel + limits.swivel);
  Correction correction = search.Run(start);
  // An arm that cannot get clear is pushed to and fro, so its elbow is calmed, and so is a hand
  // that has gone as far as it may.
  if (const float stuck = Ramp(search.depth(), kNearlyStuck, kStuck); stuck > 0) {
    const float calm = Lerp(1, Approach(task.seconds / kShrinkSeconds), stuck);
    correction.swivel = Lerp(last.swivel, correction.swivel, calm);
    if (Length(last.shift) > kNearItsLimit * std::min(task.max_shift, task.slack))
      correction.shift = Lerp(last.shift, correction.shift, calm);
    search.Measure(correction);
  }
  return correction;
}

}  // namespace

float ArmClearance::Clear(const ArmTask& task, const Obstacles& obstacles,
                          const Proportions& proportions, const BodyPose& body, ArmGoal& goal) {
  const Quat& chest = body.turn[Bone::kUpperChest];
  const Limb& limb = proportions.arms[task.side];
  const Transform hand = Inverse(JointOf(body, Bone::kUpperChest)) * goal.hand;
  const Correction last = Rotated(chest, correction_);
  const StepLimits limits = started_ ? LimitsFrom(last, task, hand, chest) : StepLimits();

  CorrectionSearch search(task, obstacles, proportions, body, goal, limits);
  Correction correction = started_ ? SearchFrom(last, task, limits, search) : SearchAfresh(search);
  LimitElbowRadius(limb, body.position[OnSide(Bone::kUpperArmL, task.side)],
                   started_ ? kElbowRadiusSpeed * task.seconds : limb.length(), search, correction);
  if (task.hand_is_fixed || shoulder_push_ != Vec3(0))
    PushShoulder(task, search.BoneContact(), limb, chest);

  if (started_) {
    swivel_step_ = correction.swivel - last.swivel;
    shift_step_ = glm::conjugate(chest) *
                  NoLongerThan(correction.shift - last.shift, kShiftSpeed * task.seconds);
  }
  started_ = true;
  last_hand_ = hand;
  correction_ = Rotated(glm::conjugate(chest), correction);
  goal = correction.Applied(search.goal());
  return search.WholeDepth();
}

ArmGoal ArmClearance::Expected(const ArmGoal& goal, const BodyPose& body) const {
  return Rotated(body.turn[Bone::kUpperChest], correction_).Applied(goal);
}

// A correction goes on as it went, and may change by as much again as its goal has moved.
StepLimits ArmClearance::LimitsFrom(const Correction& last, const ArmTask& task,
                                    const Transform& hand, const Quat& chest) const {
  const float moved = Length(hand.position - last_hand_.position);
  const float cosine = glm::dot(hand.orientation, last_hand_.orientation);
  const float turned = kRadiansPerHalfSine * std::sqrt(std::max(0.0F, 1 - Square(cosine)));
  StepLimits limits{.from = {last.swivel + kMomentum * swivel_step_,
                             last.shift + kMomentum * (chest * shift_step_), last.turn},
                    .swivel = (1 - kMomentum) * kSwivelSpeed * task.seconds,
                    .shift = (1 - kMomentum) * kShiftSpeed * task.seconds,
                    .turn = kTurnSpeed * task.seconds + turned + moved / kBladeLever};
  // A bare arm that strikes the body may dent it for a moment, but a blade may not enter.
  if (task.carried_count > kFirstItemProbe) limits.shift += moved + kHiltLever * turned;
  return limits;
}

// Near full reach an elbow leaps for a small shift of the hand, so there the shift is held back.
// `most` is how far the radius may change.
void ArmClearance::LimitElbowRadius(const Limb& limb, const Vec3& shoulder, float most,
                                    CorrectionSearch& search, Correction& correction) {
  float radius = search.goal_radius();
  if (correction.shift != Vec3(0) || added_radius_ != 0) {
    const Vec3& wrist = search.goal().hand.position;
    const LimbCircle circle(limb, shoulder, wrist + correction.shift);
    const float followed = radius + added_radius_;
    const float slow = Clamp(Clamp(circle.radius, followed - most, followed + most),
                             elbow_radius_ - 2 * most, elbow_radius_ + 2 * most);
    const float straightness = Ramp(circle.distance / limb.length(), kBentArm, kStraightArm);
    if (slow != circle.radius && straightness > 0) {
      radius = Clamp(Lerp(circle.radius, slow, straightness), 0, std::min(limb.upper, limb.lower));
      const float distance = std::sqrt(Square(limb.upper) - Square(radius)) +
                             std::sqrt(Square(limb.lower) - Square(radius));
      correction.shift = shoulder + circle.axis * distance - wrist;
      search.Measure(correction);
    } else if (correction.shift != Vec3(0)) {
      radius = circle.radius;
    }
  }
  elbow_radius_ = radius;
  added_radius_ = radius - search.goal_radius();
}

void ArmClearance::PushShoulder(const ArmTask& task, const Contact& contact, const Limb& limb,
                                const Quat& chest) {
  const bool meets_trunk = task.hand_is_fixed && (SetOf(contact.part) & kTrunkSlices) != 0;
  const float depth = meets_trunk ? std::max(0.0F, contact.depth - task.margin) : 0;
  const Vec3 wanted = glm::conjugate(chest) * contact.normal *
                      std::min(kShoulderGain * depth, kMostShoulderPush * limb.length());
  shoulder_push_ = Lerp(shoulder_push_, wanted, Approach(task.seconds / kShoulderSeconds));
  if (depth == 0 && Length(shoulder_push_) < kNearlyClear / 4) shoulder_push_ = Vec3(0);
}

}  // namespace sinew
