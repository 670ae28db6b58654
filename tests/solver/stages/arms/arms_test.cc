#include <gtest/gtest.h>

#include <random>

#include "tests/solver/support/wearer.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {
namespace {

class Arms : public testing::TestWithParam<bool> {
 protected:
  void MoveRightHand(const Vec3& to, float seconds = 1) {
    Vec3& place = wearer_.frame.hands[kRight].wrist.value().pose.position;
    const Vec3 from = place;
    wearer_.Play(seconds, [&](float t) { place = Lerp(from, to, Ramp(t, 0, seconds)); });
  }
  void RollRightHand(float angle) {
    wearer_.frame.hands[kRight].wrist = At({0.2F, 1.3F, -0.35F}, AboutZ(angle));
  }

  Wearer wearer_{ConfigWithPrior(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Prior, Arms, testing::Bool());

// The angle of a bone about its own length, from its parent.
float Roll(const Wearer& wearer, Bone bone) {
  const Quat local = wearer.pose.normalised[bone];
  return 2 * std::atan(local.x / local.w);
}

TEST_P(Arms, ElbowsAgreeAndHoldStillOnARigBoundAsTAndAsA) {
  Wearer a_pose(ConfigWithPrior(GetParam()), RigOf(MakeMannequin({.arm_droop = Degrees(45)})));
  std::mt19937 random(3);
  std::normal_distribution<float> noise(0, 0.001F);
  for (int point = 0; point < 27; ++point) {
    const glm::ivec3 cell{point % 3, point / 3 % 3, point / 9};
    const Vec3 place = Vec3(0, 1.15F, -0.2F) + Vec3(cell) * Vec3(0.2F, 0.22F, -0.1F);
    for (int step = 0; step < 60; ++step) {
      const Vec3 before = step > 0 ? wearer_.Where(Bone::kForearmR) : Vec3(0);
      const TrackedPose wrist = At(place + Vec3(noise(random), noise(random), noise(random)));
      for (Wearer* wearer : {&wearer_, &a_pose}) {
        wearer->frame.hands[kRight].wrist = wrist;
        wearer->Step();
      }
      ASSERT_LT(Length(wearer_.Where(Bone::kForearmR) - a_pose.Where(Bone::kForearmR)), 0.01F);
      if (step > 30) {
        ASSERT_LT(Length(wearer_.Where(Bone::kForearmR) - before), 0.02F);
      }
    }
  }
}

TEST_P(Arms, TheElbowFollowsARollingHandSmoothlyAndStaysOutOfTheChest) {
  RollRightHand(Degrees(-120));
  wearer_.Play(0.5F);
  wearer_.TakeWorstPop();
  const Vec3 start = wearer_.Where(Bone::kForearmR);
  float furthest = 0;
  wearer_.Play(
      3, [&](float t) { RollRightHand(Degrees(-120 + 90 * t)); },
      [&] {
        const Vec3 elbow = wearer_.Where(Bone::kForearmR);
        furthest = std::max(furthest, Length(elbow - start));
        ASSERT_GT(Length(Level(elbow - wearer_.Where(Bone::kChest))), 0.14F);
      });
  EXPECT_GT(furthest, 0.04F);
  EXPECT_LT(wearer_.TakeWorstPop(), 0.005F);
}

TEST_P(Arms, TheForearmTakesMostOfTheHandsRoll) {
  for (const float degrees : {-120.0F, 120.0F}) {
    Wearer wearer(ConfigWithPrior(GetParam()));
    // A quarter turn is the handshake, in which the forearm is not twisted.
    wearer.Play(1, [&](float t) {
      wearer.frame.hands[kRight].wrist = At({0.2F, 1.2F, -0.3F}, AboutZ(Degrees(t * degrees - 90)));
    });
    EXPECT_GT(std::abs(Roll(wearer, Bone::kForearmR)), Degrees(50));
    EXPECT_GT(std::abs(Roll(wearer, Bone::kForearmR)), 1.5F * std::abs(Roll(wearer, Bone::kHandR)));
  }
}

TEST_P(Arms, TwistDoesNotWrapHoweverFarTheHandRolls) {
  RollRightHand(0);
  wearer_.Step();
  Quat before = wearer_.Turn(Bone::kForearmR);
  wearer_.Play(
      6, [&](float t) { RollRightHand(Degrees(120 * t)); },
      [&] {
        ASSERT_LT(AngleBetween(wearer_.Turn(Bone::kForearmR), before), Degrees(8));
        before = wearer_.Turn(Bone::kForearmR);
      });
  Wearer fresh(ConfigWithPrior(GetParam()));
  fresh.frame = wearer_.frame;
  fresh.Play(2);
  wearer_.Play(2);
  EXPECT_NEAR(Roll(wearer_, Bone::kForearmR), Roll(fresh, Bone::kForearmR), Degrees(15));
}

TEST_P(Arms, TheElbowNeitherFlipsNorSticksBehindTheHeadOrAcrossTheBody) {
  wearer_.Play(1);
  const Vec3 at_first = wearer_.Where(Bone::kForearmR);
  for (const Vec3& place :
       {Vec3(0.3F, 1.8F, -0.2F), Vec3(0.08F, 1.7F, 0.22F), Vec3(0.3F, 1.8F, -0.2F),
        Vec3(-0.15F, 1.45F, -0.2F), Vec3(0.35F, 1, -0.1F), Vec3(0.3F, 1.05F, 0.25F),
        Vec3(0.05F, 1.1F, 0.27F), Vec3(0.35F, 1.05F, 0.2F), Vec3(0.2F, 1.1F, -0.2F)}) {
    MoveRightHand(place);
    EXPECT_LT(wearer_.TakeWorstPop(), 0.02F) << place.x << " " << place.y << " " << place.z;
  }
  wearer_.Play(2);
  EXPECT_LT(Length(wearer_.Where(Bone::kForearmR) - at_first), 0.04F);
}

TEST_P(Arms, TheClavicleFollowsAReachOverhead) {
  wearer_.Step();
  const float low = wearer_.Where(Bone::kUpperArmR).y - wearer_.Where(Bone::kShoulderR).y;
  MoveRightHand({0.22F, 2, -0.05F});
  EXPECT_GT(wearer_.Where(Bone::kUpperArmR).y - wearer_.Where(Bone::kShoulderR).y, low + 0.03F);
  EXPECT_LT(wearer_.pose.hands[kRight].miss, 0.002F);
}

TEST_P(Arms, AnElbowTrackerSwivelsTheElbowButNeverBendsItBackwards) {
  RollRightHand(0);
  wearer_.Play(0.5F);
  const Vec3 natural = wearer_.Where(Bone::kForearmR);
  wearer_.frame.tracker(Tracker::kRightElbow) = At({0.4F, 1.33F, -0.15F});
  wearer_.Play(1);
  EXPECT_LT(Length(wearer_.Where(Bone::kForearmR) - Vec3(0.4F, 1.33F, -0.15F)), 0.05F);

  const Vec3 middle = (wearer_.Where(Bone::kUpperArmR) + wearer_.Where(Bone::kHandR)) * 0.5F;
  wearer_.frame.tracker(Tracker::kRightElbow) =
      At(middle + glm::normalize(middle - natural) * 0.15F);
  wearer_.Play(1);
  const Vec3 forearm = wearer_.Where(Bone::kHandR) - wearer_.Where(Bone::kForearmR);
  EXPECT_LT(glm::dot(forearm, AxisZ(wearer_.Turn(Bone::kUpperArmR))), 0) << "it flexes forward";
  EXPECT_LT(Length(wearer_.Where(Bone::kHandR) - Vec3(0.2F, 1.3F, -0.35F)), 0.001F);
}

TEST_P(Arms, AHandFarOutOfReachDoesNotDragTheBody) {
  MoveRightHand({0.3F, 1.3F, -0.35F});
  const Vec3 hips = wearer_.Where(Bone::kHips);
  const Vec3 foot = wearer_.Where(Bone::kToeL);
  for (const auto& [place, believed] :
       {std::pair(Vec3(0.7F, 1.3F, -0.9F), true), {{3, 1.3F, -4}, false}}) {
    MoveRightHand(place);
    wearer_.Play(2);
    EXPECT_LT(Length(wearer_.Where(Bone::kHips) - hips), 0.08F);
    EXPECT_LT(Length(wearer_.Where(Bone::kToeL) - foot), 0.2F);
    EXPECT_EQ(wearer_.pose.hands[kRight].miss > 0.4F, believed);
    EXPECT_EQ(wearer_.pose.hands[kRight].source == HandSource::kWrist, believed);
  }
}

TEST_P(Arms, ShortArmsAreStraightAtFullReachAndReportTheGap) {
  for (const auto policy : {ArmLengthPolicy::kExactHands, ArmLengthPolicy::kMatchReach}) {
    AvatarConfig config = ConfigWithPrior(GetParam());
    config.settings.arm_length_policy = policy;
    config.calibration = {.eye_height = 1.66F, .wrist_span = 1.47F};
    Wearer wearer(config, RigOf(MakeMannequin({.arm_length = 0.8F})));
    wearer.frame.head = At({0, 1.66F, 0});
    wearer.frame.hands[kLeft].wrist = At({-0.735F, 1.43F, 0.08F}, AboutY(kPi / 2));
    wearer.frame.hands[kRight].wrist = At({0.735F, 1.43F, 0.08F}, AboutY(-kPi / 2));
    wearer.Play(1);
    EXPECT_GT(Length(wearer.Where(Bone::kHandR) - wearer.Where(Bone::kUpperArmR)), 0.435F);
    const float gap = Length(wearer.Where(Bone::kHandR) - Vec3(0.735F, 1.43F, 0.08F));
    EXPECT_NEAR(gap, 0.11F, 0.03F);
    EXPECT_NEAR(wearer.pose.hands[kRight].miss, gap, 0.001F);

    // With the wearer's elbow bent, only matched reach bends the avatar's.
    wearer.frame.hands[kRight].wrist = At({0.3F, 1.35F, -0.38F});
    wearer.Play(1);
    const float reach = Length(wearer.Where(Bone::kHandR) - wearer.Where(Bone::kUpperArmR));
    EXPECT_EQ(reach < 0.4F, policy == ArmLengthPolicy::kMatchReach) << reach;
  }
}

TEST_P(Arms, ALostHandCoastsEasesToRestAndEasesBack) {
  wearer_.Play(0.6F, [&](float t) {
    wearer_.frame.hands[kRight].wrist = At({0.2F, 1.1F + t * t, -0.3F});
  });
  wearer_.TakeWorstPop();
  const Vec3 last = wearer_.Where(Bone::kHandR);
  wearer_.frame.hands[kRight] = {};
  wearer_.Play(0.2F);
  EXPECT_GT(wearer_.Where(Bone::kHandR).y, last.y + 0.04F);
  wearer_.Play(1.5F);
  EXPECT_LT(wearer_.Where(Bone::kHandR).y, 0.95F);
  wearer_.frame.hands[kRight].wrist = At(last);
  wearer_.Play(0.5F);
  EXPECT_LT(Length(wearer_.Where(Bone::kHandR) - last), 1e-4F);
  EXPECT_LT(wearer_.TakeWorstPop(), 0.02F);
}

}  // namespace
}  // namespace sinew::test
