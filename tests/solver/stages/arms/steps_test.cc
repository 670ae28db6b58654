// Each step of the arm stage on its own, on a mannequin that stands in its T-pose.

#include <gtest/gtest.h>

#include "solver/frame/spine.h"
#include "solver/rig/measured_rig.h"
#include "solver/stages/arms/body_aware_arms.h"
#include "solver/stages/arms/head_lean.h"
#include "solver/stages/arms/room.h"
#include "solver/stages/arms/shoulders.h"
#include "tests/solver/support/figure.h"

namespace sinew::test {
namespace {

struct Standing {
  explicit Standing(const std::string& name = "mannequin")
      : dummy(name),
        proportions(dummy.rig->measured().humanoid),
        equipped(dummy.rig->measured().humanoid, dummy.rig->measured().shape, {}),
        body{.position = dummy.rig->t_pose()} {}

  ArmScene scene() const { return {targets, orders, proportions, equipped, settings, 1}; }
  // Tracks a right hand that lies across the belly, with its axis `depth` under the skin.
  Transform PutHandInBelly(float depth) {
    const Capsule belly = dummy.Part(BodyPart::kBelly);
    const Capsule& hand = equipped.capsules[BodyPart::kHandR];
    const Quat turn = AboutY(kPi);
    const Transform place{Lerp(belly.start, belly.end, 0.5F) + Vec3(0, 0, depth - belly.radius) -
                              turn * Lerp(hand.start, hand.end, 0.5F),
                          turn};
    targets.hands[kRight].Start(place, 1);
    return place;
  }

  Dummy dummy;
  Proportions proportions;
  EquippedRig equipped;
  BodyPose body;
  Targets targets{.seconds = 1.0F / 90};
  std::array<HandOrders, 2> orders;
  Avoidance settings;
};

Vec3 HipsShift(const Room& room, const Standing& standing) {
  BodyPose moved = standing.body;
  ApplyRoom(room, standing.proportions, moved);
  EXPECT_EQ(moved.position[Bone::kHead], standing.body.position[Bone::kHead]);
  return moved.position[Bone::kHips] - standing.body.position[Bone::kHips];
}

TEST(RoomFinder, MovesTheTrunkBackFromAHandAndLetsItReturn) {
  Standing standing;
  HandClaims hands = {HandClaim(), {standing.PutHandInBelly(0.02F), 1}};
  RoomFinder finder;
  const Vec3 shift = HipsShift(finder.Find(standing.scene(), hands, standing.body), standing);
  EXPECT_NEAR(shift.z, 0.045F, 0.02F);
  EXPECT_NEAR(shift.x, 0, 0.005F);

  finder.Remember(standing.body);
  hands[kRight].weight = 0;
  const float next = HipsShift(finder.Find(standing.scene(), hands, standing.body), standing).z;
  EXPECT_NEAR(next, shift.z, 0.003F);
  for (int frame = 0; frame < 270; ++frame) finder.Find(standing.scene(), hands, standing.body);
  EXPECT_EQ(HipsShift(finder.Find(standing.scene(), hands, standing.body), standing), Vec3(0));
}

TEST(RoomFinder, LeavesTrackedHipsAndAClearBodyAlone) {
  Standing standing;
  const auto shift_for = [&](float depth) {
    const HandClaims hands = {HandClaim(), {standing.PutHandInBelly(depth), 1}};
    return HipsShift(RoomFinder().Find(standing.scene(), hands, standing.body), standing);
  };
  EXPECT_EQ(shift_for(-0.05F), Vec3(0));
  standing.targets.trackers[static_cast<int>(Tracker::kHips)].Start(Transform(), 0);
  EXPECT_EQ(shift_for(0.02F), Vec3(0));
}

TEST(BuriedHand, ComesOutOnlyAsFarAsTheAvatarsBulkExplains) {
  Standing standing("stout mannequin");
  const auto shift_for = [&](float depth) {
    const Transform hand = standing.PutHandInBelly(depth);
    return BuriedHand().Shift(kRight, hand, standing.scene(),
                              Obstacles(standing.equipped, standing.body), standing.body);
  };
  EXPECT_EQ(shift_for(-0.015F), Vec3(0));
  EXPECT_NEAR(shift_for(0.02F).z, -0.027F, 0.007F);
  standing.equipped.excess_girths = {};
  EXPECT_EQ(shift_for(0.02F), Vec3(0));
}

TEST(SolveShoulder, FollowsAPushAndAHandOutOfReach) {
  Standing standing;
  const Vec3 rest = RestingShoulder(kRight, standing.proportions, standing.body);
  const auto shoulder_for = [&](float reach, const Vec3& push) {
    SolveShoulder(kRight, rest - kUp * (reach * standing.dummy.arm_length()), push,
                  standing.proportions, standing.body);
    return standing.body.position[Bone::kUpperArmR] - rest;
  };
  EXPECT_LT(Length(shoulder_for(0.7F, Vec3(0))), 1e-4F);
  EXPECT_NEAR(shoulder_for(0.7F, {0, 0, -0.03F}).z, -0.03F, 0.003F);
  EXPECT_LT(shoulder_for(1.05F, Vec3(0)).y, -0.05F * standing.dummy.arm_length());
}

TEST(ArmClearance, BesideAFixedHandMovesTheElbowAndThenAsksTheClavicle) {
  Standing standing;
  const Obstacles obstacles(standing.equipped, standing.body);
  const ArmGoal aimed{{{-0.2F, 1.3F, -0.12F}, AboutY(kPi)}};
  standing.targets.hands[kRight].Start(aimed.hand, 1);
  const ArmTask task = TaskFor(kRight, standing.scene(), TwoHands(), obstacles, true);
  ArmClearance clearance;
  ArmGoal goal = aimed;
  clearance.Clear(task, obstacles, standing.proportions, standing.body, goal);
  EXPECT_LT(Length(goal.hand.position - aimed.hand.position), 1e-5F);
  EXPECT_GT(goal.swivel.y, 0.2F);
  EXPECT_LT(clearance.shoulder_push().z, 0);
}

TEST(HeadLean, LeansAnUntrackedHeadFromUnderAnArm) {
  for (const float head_weight : {0.0F, 1.0F}) {
    Standing standing;
    standing.targets.head_weight = head_weight;
    HeadLean().Solve(standing.scene(), {HandClaim(), {{{-0.12F, 1.9F, 0.05F}}, 1}}, standing.body);
    EXPECT_EQ(AxisY(standing.body.turn[Bone::kHead]).x < -0.02F, head_weight == 0);
  }
}

TEST(BodyAwareArms, MovesNothingButTheArms) {
  Standing standing;
  standing.PutHandInBelly(0.05F);
  BodyPose body = standing.body;
  BodyAwareArms().Solve(standing.scene(), Proposal(), body);
  EXPECT_LT(body.position[Bone::kHandR].x, 0.3F);
  for (const Bone bone : kBones) {
    if (bone >= Bone::kShoulderL && bone <= Bone::kHandR) continue;
    EXPECT_EQ(body.turn[bone], kNoRotation) << BoneName(bone);
    EXPECT_EQ(body.position[bone], standing.body.position[bone]) << BoneName(bone);
  }
}

}  // namespace
}  // namespace sinew::test
