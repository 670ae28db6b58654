#include <gtest/gtest.h>

#include <random>

#include "tests/solver/support/wearer.h"

namespace sinew::test {
namespace {

struct Shake {
  float metres = 0;
  float radians = 0;
};

// How far a still hand moves from frame to frame, with 2 mm and half a degree of noise.
Shake ShakeOf(const AvatarConfig& config) {
  Wearer wearer(config);
  std::mt19937 random(11);
  std::normal_distribution<float> noise(0, 0.002F);
  Shake shake;
  wearer.Step();
  for (int step = 0; step < 200; ++step) {
    const Transform before = wearer.pose.hands[kRight].wrist;
    wearer.frame.hands[kRight].wrist =
        At({0.2F + noise(random), 1.1F, -0.2F}, AboutX(4 * noise(random)));
    wearer.Step();
    shake.metres += Length(wearer.pose.hands[kRight].wrist.position - before.position);
    shake.radians += AngleBetween(wearer.pose.hands[kRight].wrist.orientation, before.orientation);
  }
  return shake;
}

TEST(Smoothing, SteadiesAStillHand) {
  const Shake raw = ShakeOf({});
  const Shake smoothed = ShakeOf({.settings = {.smoothing = Smoothing()}});
  EXPECT_LT(smoothed.metres, raw.metres / 3);
  EXPECT_LT(smoothed.radians, raw.radians / 3);
}

TEST(Smoothing, HardlyDelaysAQuickHand) {
  Wearer wearer({.settings = {.smoothing = Smoothing()}});
  wearer.Play(0.25F, [&](float t) {
    wearer.frame.hands[kRight].wrist = At({0.25F, 1.1F + 2 * t, -0.3F});
  });
  const float lag =
      wearer.frame.hands[kRight].wrist.value().pose.position.y - wearer.Where(Bone::kHandR).y;
  EXPECT_GT(lag, 0);
  EXPECT_LT(lag, 0.012F) << "6 ms at 2 m/s";
}

TEST(Smoothing, DoesNotSmearARecentre) {
  Wearer wearer({.settings = {.smoothing = Smoothing()}});
  wearer.Play(0.2F);
  wearer.frame.head = At({1, kEyeHeight, 0});
  wearer.frame.recentre_count = 1;
  wearer.Step();
  EXPECT_NEAR(wearer.Eyes().x, 1, 1e-4F);
}

}  // namespace
}  // namespace sinew::test
