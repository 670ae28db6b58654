#include <gtest/gtest.h>

#include "tests/solver/support/wearer.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {
namespace {

// Holds the head at a height, and returns the largest change of scale in one frame.
float HoldHead(Wearer& wearer, float height, float seconds) {
  wearer.frame.head = At({0, height, 0});
  wearer.Step();
  float before = wearer.pose.body_scale;
  float largest = 0;
  wearer.Play(seconds, {}, [&] {
    largest = std::max(largest, std::abs(wearer.pose.body_scale - before));
    before = wearer.pose.body_scale;
  });
  return largest;
}

TEST(Size, ComesFromTheFirstPlausibleEyeHeight) {
  Wearer wearer;
  HoldHead(wearer, 1.32F, 0);
  EXPECT_NEAR(wearer.pose.body_scale, 0.8F, 0.001F);
}

TEST(Size, StartingSeatedOrOnTheFloorDoesNotShrinkTheAvatarForGood) {
  for (const float first : {1.2F, 0.3F}) {
    Wearer wearer(ConfigWithPrior(false));
    HoldHead(wearer, first, 2);
    EXPECT_LT(HoldHead(wearer, 1.8F, 6), 0.003F);
    EXPECT_NEAR(wearer.pose.body_scale, 1.8F / kEyeHeight, 0.01F);
  }
}

TEST(Size, HoldsThroughSittingAndJumping) {
  Wearer wearer(ConfigWithPrior(false));
  wearer.rate_hz = 30;
  HoldHead(wearer, kEyeHeight, 1);
  wearer.Play(3, [&](float t) {
    wearer.frame.head = At({0, kEyeHeight + 0.35F * std::abs(std::sin(5 * t)), 0});
  });
  HoldHead(wearer, 1.2F, 90);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.01F);
}

TEST(Size, AHeadsetHeldUpAtFirstIsForgotten) {
  Wearer wearer(ConfigWithPrior(false));
  wearer.rate_hz = 30;
  HoldHead(wearer, 1.9F, 1);
  HoldHead(wearer, kEyeHeight, 50);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.01F);
}

TEST(Size, IgnoresABoneAboveTheHead) {
  Model model = MakeMannequin();
  model.nodes.push_back({.name = "antenna",
                         .parent = static_cast<int>(Bone::kHead),
                         .translation = {0, 0.7F, 0},
                         .is_joint = true});
  Wearer wearer({}, RigOf(model));
  wearer.Step();
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.001F);
}

TEST(Size, TheSeatedSettingShowsAStandingAvatar) {
  Wearer wearer({.settings = {.seated = true}, .calibration = {.eye_height = kEyeHeight}});
  wearer.frame.hands[kRight].wrist = At({0.2F, 0.8F, -0.3F});
  HoldHead(wearer, 1.2F, 1);
  EXPECT_NEAR(wearer.Eyes().y, kEyeHeight, 0.001F);
  EXPECT_NEAR(wearer.Where(Bone::kHandR).y, 1.25F, 0.001F);
  EXPECT_GT(wearer.Where(Bone::kHips).y, 0.93F);
}

TEST(Size, TurningThePlaySpaceKeepsTheFloorFix) {
  Wearer wearer({.calibration = {.floor_height = 1}});
  wearer.frame.hands = {};
  HoldHead(wearer, 1 + kEyeHeight, 0.5F);
  const float toe = wearer.Where(Bone::kToeL).y;
  EXPECT_LT(toe, 0.05F);
  wearer.frame.game.origin = Transform{Vec3(0), AboutY(Degrees(30))};
  wearer.Play(0.5F);
  EXPECT_NEAR(wearer.Eyes().y, kEyeHeight, 0.001F);
  EXPECT_NEAR(wearer.Where(Bone::kToeL).y, toe, 0.001F);
}

}  // namespace
}  // namespace sinew::test
