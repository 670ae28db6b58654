#include <gtest/gtest.h>

#include "solver/rig/measured_rig.h"
#include "tests/solver/support/wearer.h"

namespace sinew::test {
namespace {

// A pose in which every bone is turned, with nothing of the solve laid over it.
BasePose Animation() {
  BasePose base{.hips_offset = {0.02F, -0.05F, 0.08F},
                .trunk_weight = 0,
                .head_weight = 0,
                .arm_weights = {0, 0},
                .leg_weights = {0, 0},
                .finger_weights = {0, 0}};
  for (const Bone bone : kBones) {
    const auto i = static_cast<float>(bone);
    base.rotations[bone] = SmallTurn(Vec3(std::sin(i), std::cos(2 * i), std::sin(3 * i)) * 0.1F);
  }
  return base;
}

TEST(Layering, WeightZeroReturnsTheAnimationUnchanged) {
  Wearer wearer({.settings = {.scale = 1}});
  const BasePose base = wearer.frame.game.base_pose.emplace(Animation());
  wearer.Play(0.2F);
  for (const Bone bone : kBones) {
    EXPECT_LT(AngleBetween(wearer.pose.normalised[bone], base.rotations[bone]), 1e-4F)
        << BoneName(bone);
  }
  const Vec3 rest = MannequinRig()->measured().humanoid.position[Bone::kHips];
  EXPECT_LT(Length(wearer.Where(Bone::kHips) - rest - base.hips_offset), 1e-4F);
}

TEST(Layering, WeightOneIsTheSolveAlone) {
  Wearer layered;
  Wearer plain;
  layered.frame.game.base_pose = BasePose{.rotations = Animation().rotations};
  for (Wearer* wearer : {&layered, &plain}) wearer->Play(0.2F);
  for (const Bone bone : kBones) {
    EXPECT_LT(Length(layered.Where(bone) - plain.Where(bone)), 1e-4F) << BoneName(bone);
  }
}

TEST(Layering, ASolvedArmAndHeadWorkFromTheAnimatedTrunk) {
  Wearer wearer({.settings = {.scale = 1}});
  BasePose& base = wearer.frame.game.base_pose.emplace(Animation());
  base.arm_weights[kRight] = base.head_weight = 1;
  wearer.frame.head = At({0, kEyeHeight, 0}, AboutY(0.5F));
  wearer.Play(0.2F);
  EXPECT_LT(Length(wearer.Where(Bone::kHandR) - Vec3(0.2F, 1.1F, -0.2F)), 1e-3F);
  EXPECT_LT(AngleBetween(wearer.Turn(Bone::kHead), AboutY(0.5F)), 1e-3F);
  for (const Bone bone : {Bone::kChest, Bone::kForearmL, Bone::kLowerLegR}) {
    EXPECT_LT(AngleBetween(wearer.pose.normalised[bone], base.rotations[bone]), 1e-4F);
  }
}

TEST(Layering, HalfAWeightIsHalfway) {
  std::array<Quat, 3> elbows{};
  for (int halves = 0; halves < 3; ++halves) {
    Wearer wearer;
    wearer.frame.game.base_pose.emplace(Animation()).arm_weights[kLeft] = 0.5F * halves;
    wearer.Step();
    elbows[halves] = wearer.pose.normalised[Bone::kForearmL];
  }
  EXPECT_GT(AngleBetween(elbows[0], elbows[2]), 0.5F);
  EXPECT_NEAR(AngleBetween(elbows[0], elbows[1]), AngleBetween(elbows[0], elbows[2]) / 2, 1e-3F);
}

}  // namespace
}  // namespace sinew::test
