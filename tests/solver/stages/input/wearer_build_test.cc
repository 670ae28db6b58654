#include <gtest/gtest.h>

#include "tests/solver/support/wearer.h"

namespace sinew::test {
namespace {

// Someone whose eyes are 1.65 m high, and whose hips and ankles are not where the mannequin's are.
constexpr float kHipsHeight = 0.88F;
constexpr float kAnkleHeight = 0.05F;

void Stand(Wearer& wearer, float crouch) {
  wearer.frame.hands = {};
  wearer.frame.head = At({0, kEyeHeight - crouch, -0.08F});
  wearer.frame.tracker(Tracker::kHips) = At({0, kHipsHeight - crouch, 0});
  wearer.frame.tracker(Tracker::kLeftFoot) = At({-0.09F, kAnkleHeight, 0});
  wearer.frame.tracker(Tracker::kRightFoot) = At({0.09F, kAnkleHeight, 0});
}

float KneeFlexion(const Wearer& wearer) {
  return AngleBetween(wearer.Turn(Bone::kUpperLegL), wearer.Turn(Bone::kLowerLegL));
}

TEST(WearerBuild, TrackersGiveTheSizeOfSomeoneWhoIsBentOver) {
  Wearer wearer;
  Stand(wearer, 0);
  const Transform bow{{0, kHipsHeight, 0}, AboutX(Degrees(-50))};
  wearer.frame.head->pose = bow * Transform{{0, kEyeHeight - kHipsHeight, -0.08F}};
  wearer.Play(0.2F);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.005F);
}

TEST(WearerBuild, KneesBendAsTheWearersDo) {
  Wearer wearer;
  Stand(wearer, 0);
  wearer.Play(1);
  EXPECT_LT(KneeFlexion(wearer), Degrees(15));
  constexpr float kCrouch = 0.05F;
  wearer.Play(1, [&](float t) { Stand(wearer, kCrouch * Ramp(t, 0, 0.5F)); });
  EXPECT_NEAR(KneeFlexion(wearer), 2 * std::acos(1 - kCrouch / (kHipsHeight - kAnkleHeight)),
              Degrees(6));
}

TEST(WearerBuild, ALiftedFootRisesAsFarAsTheWearers) {
  Wearer wearer;
  wearer.Play(1, [&](float t) { Stand(wearer, 0.03F * Ramp(t, 0, 0.5F)); });
  const float planted = wearer.Where(Bone::kFootL).y;
  wearer.frame.tracker(Tracker::kLeftFoot)->pose.position.y += 0.03F;
  wearer.Play(0.5F);
  EXPECT_NEAR(wearer.Where(Bone::kFootL).y - planted, 0.03F, 0.003F);
}

TEST(WearerBuild, AGlitchOfATrackerDoesNotResizeTheAvatar) {
  Wearer wearer;
  Stand(wearer, 0);
  wearer.Play(1);
  wearer.frame.tracker(Tracker::kLeftFoot)->pose.position.y -= 0.3F;
  wearer.Play(0.05F);
  Stand(wearer, 0);
  wearer.Play(3);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.01F);
}

TEST(WearerBuild, ATrackerThatSlipsForAFewSecondsLeavesNoMark) {
  for (const Tracker role : {Tracker::kHips, Tracker::kLeftFoot}) {
    Wearer wearer(ConfigWithPrior(false));
    Stand(wearer, 0);
    wearer.Play(2);
    const float flexion = KneeFlexion(wearer);
    wearer.Play(3, [&](float t) {
      Stand(wearer, 0);
      wearer.frame.tracker(role)->pose.position.y -= 0.12F * Ramp(t, 0, 0.3F);
    });
    Stand(wearer, 0);
    wearer.Play(4);
    EXPECT_NEAR(wearer.pose.body_scale, 1, 0.002F);
    EXPECT_NEAR(KneeFlexion(wearer), flexion, Degrees(5));
  }
}

}  // namespace
}  // namespace sinew::test
