#include "solver/stages/body/guess.h"

namespace sinew {
namespace {

constexpr float kFreeTwist = Degrees(22);  // Between chest and pelvis, before the pelvis follows.

// A rotation vector that tips the trunk, for a head that has sunk by `sunk` of its height.
Vec3 Lean(const Quat& head, const Vec3& facing, float sunk) {
  const Vec3 crown = AxisY(head);
  const float bowed = glm::dot(crown, facing);
  const float squat = 1.9F * std::min(sunk, 0.3F) * (1 + 1.1F * Clamp(bowed, -0.9F, 1));
  const Vec3 upright = facing * squat + Level(crown) * 0.1F;
  // Near the floor the trunk lies in line with the head: on the back, front or side.
  const Vec3 lying = UnitOr(Level(crown) + facing * 0.35F * crown.y, facing) * 1.45F;
  return glm::cross(kUp, Lerp(upright, lying, Ramp(sunk, 0.5F, 0.8F)));
}

// The wrist bends little, so the elbow lies behind the hand and on its little finger's side.
Vec3 ElbowFromHand(Side side, const Target& hand) {
  const Quat& turn = hand.pose().orientation;
  return (AxisX(turn) * (-1.5F * Outward(side)) + AxisZ(turn) * 0.25F) * hand.weight();
}

}  // namespace

Vec3 GeometricGuess::ChestFacing(const Targets& targets, const Proportions& proportions) const {
  const Vec3 head = Facing(targets.eyes.orientation);
  Vec3 facing = head + facing_ * 0.3F;
  const float both = targets.hands[kLeft].weight() * targets.hands[kRight].weight();
  if (both > 0) {
    const Vec3& left = targets.hands[kLeft].pose().position;
    const Vec3& right = targets.hands[kRight].pose().position;
    const float per_metre = both / proportions.eye_height;
    const Vec3 across = NoLongerThan(glm::cross(kUp, right - left) * (6 * per_metre), 2);
    const Vec3 ahead = Level(left + right - neck_ * 2.0F) * (2 * per_metre);
    // Crossed arms, or hands behind the back, say nothing.
    const Vec3 known = UnitOr(facing, facing_);
    facing += across * Ramp(glm::dot(across, known), 0, 0.6F) +
              ahead * Ramp(glm::dot(ahead, known), 0, 0.5F);
  }
  return UnitOr(facing, facing_);
}

void GeometricGuess::TurnPelvis(const Vec3& chest_facing, const Targets& targets) {
  const float twist = YawBetween(facing_, chest_facing);
  const float excess = twist - Clamp(twist, -kFreeTwist, kFreeTwist);
  const float walking = Ramp(Length(velocity_ + targets.locomotion), 0.1F, 0.6F);
  const float turn = excess * Approach(targets.seconds / 0.08F) +
                     (twist - excess) * Approach(targets.seconds * (0.15F + 3 * walking));
  facing_ = UnitOr(SmallTurn(kUp * turn) * facing_, chest_facing);
}

void GeometricGuess::Propose(const Targets& targets, const Proportions& proportions,
                             Proposal& proposal) {
  const Transform& eyes = targets.eyes;
  const Vec3 neck = eyes * -(proportions.eyes_from_head + proportions.offset[Bone::kHead] * 0.5F);
  if (!started_) {
    neck_ = neck;
    facing_ = UnitOr(Facing(eyes.orientation), facing_);
  }
  if (targets.seconds > 1e-4F) {
    const Vec3 velocity = NoLongerThan(Level(neck - neck_) * (1 / targets.seconds), 8);
    velocity_ = Lerp(velocity_, velocity, Approach(targets.seconds / 0.12F));
  }
  neck_ = neck;

  const Vec3 chest_facing = ChestFacing(targets, proportions);
  if (!started_) facing_ = chest_facing;
  started_ = true;
  TurnPelvis(chest_facing, targets);

  const float ground = std::min(targets.ground[kLeft].height, targets.ground[kRight].height);
  const float standing_neck =
      proportions.eye_height - proportions.eyes_from_head.y - proportions.offset[Bone::kHead].y / 2;
  const float sunk = Clamp(0.99F - (neck.y - ground) / standing_neck, 0, 1);
  const Vec3 lean = Lean(eyes.orientation, facing_, sunk);
  const float lying = Ramp(sunk, 0.5F, 0.8F);
  const Quat yaw = YawToward(facing_);
  proposal.pelvis = SmallTurn(lean * Lerp(0.65F, 1, lying)) * yaw;
  proposal.chest =
      SmallTurn(lean * Lerp(1.2F, 1, lying)) * YawToward(chest_facing + facing_ * 0.4F);
  proposal.waist = Nlerp(proposal.pelvis, proposal.chest, 0.5F);
  proposal.neck = Nlerp(proposal.chest, eyes.orientation, 0.5F);
  proposal.velocity = velocity_;

  // A squat puts the hips behind the feet; lying puts the feet beyond the hips.
  const Vec3 beyond = facing_ * (0.6F * std::min(sunk, 0.25F) * (1 - lying)) +
                      glm::cross(kUp, lean) * (0.62F * lying);
  for (const Side side : kSides) {
    proposal.elbows[side] = ElbowFromHand(side, targets.hands[side]);
    const Vec3 toe =
        Level(proportions.toes[side] - proportions.offset[OnSide(Bone::kUpperLegL, side)]) *
        (1 / proportions.leg_length);
    const Vec3 stance = toe + Vec3(Outward(side) * (0.04F + 0.3F * std::min(sunk, 0.4F)), 0, 0);
    const Quat splay{0.99756F, 0, -0.06976F * Outward(side), 0};  // 8 degrees.
    proposal.feet[side] = {.toe = yaw * stance + beyond,
                           .turn = yaw * splay,
                           .swing = 0.4F * Ramp(sunk, 0.48F, 0.58F)};
  }
}

void GeometricGuess::Apply(const Carry& carry) {
  facing_ = carry.Direction(facing_);
  neck_ = carry.Point(neck_);
  velocity_ = carry.Direction(velocity_);
}

}  // namespace sinew
