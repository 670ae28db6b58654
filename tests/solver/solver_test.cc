// What holds of every solve, whatever the input.

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "tests/solver/support/wearer.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

class AnySolve : public testing::TestWithParam<bool> {
 protected:
  Wearer wearer_{ConfigWithPrior(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Prior, AnySolve, testing::Bool());

TEST_P(AnySolve, EyesAndWristsLandOnTheirTargets) {
  wearer_.frame.head = At({0.02F, kEyeHeight, 0.01F}, AboutY(0.3F) * AboutX(-0.2F));
  wearer_.frame.hands[kRight].wrist = At({0.3F, 1.5F, -0.3F}, AboutX(0.5F) * AboutZ(-1));
  wearer_.Step();
  EXPECT_LT(Length(wearer_.Eyes() - Vec3(0.02F, kEyeHeight, 0.01F)), 1e-4F);
  EXPECT_LT(Length(wearer_.Where(Bone::kHandR) - Vec3(0.3F, 1.5F, -0.3F)), 1e-4F);
  EXPECT_LT(Length(wearer_.Where(Bone::kHandL) - Vec3(-0.2F, 1.1F, -0.2F)), 1e-4F);
  EXPECT_LT(AngleBetween(wearer_.Turn(Bone::kHead), AboutY(0.3F) * AboutX(-0.2F)), 1e-3F);
  // A T-posed right hand is a wrist that points along +X.
  EXPECT_LT(AngleBetween(wearer_.Turn(Bone::kHandR) * AboutY(-kPi / 2), AboutX(0.5F) * AboutZ(-1)),
            1e-3F);
}

TEST_P(AnySolve, TheSameFramesGiveTheSamePoses) {
  Wearer twin(ConfigWithPrior(GetParam()));
  for (Wearer* wearer : {&wearer_, &twin}) {
    wearer->Play(1, [&](float t) {
      wearer->frame.head = At({t, kEyeHeight - t / 4, 0}, AboutY(t));
    });
  }
  EXPECT_EQ(wearer_.pose.rotations, twin.pose.rotations);
  EXPECT_EQ(wearer_.pose.translations, twin.pose.translations);
}

TEST_P(AnySolve, RandomDevicesGiveFiniteUnitRotations) {
  std::mt19937 random(7);
  std::normal_distribution<float> normal;
  const auto device = [&]() -> std::optional<TrackedPose> {
    if (random() % 4 == 0) return std::nullopt;
    const float spread = random() % 20 == 0 ? 1000 : 0.7F;
    const Vec3 place = Vec3(normal(random), normal(random), normal(random)) * spread + kUp;
    return At(random() % 10 == 0 ? kUp : place,
              Unit(Quat(normal(random), normal(random), normal(random), normal(random))));
  };
  for (int i = 0; i < 3000; ++i) {
    TrackingFrame& frame = wearer_.frame;
    frame.head = device();
    for (HandTracking& hand : frame.hands) hand = {.wrist = device(), .grip = device()};
    for (auto& tracker : frame.trackers) tracker = device();
    frame.time_ns += random() % 50 == 0 ? 3'000'000'000 : random() % 30'000'000;
    ASSERT_EQ(wearer_.solver.Solve(frame, wearer_.pose), FrameFault::kNone) << "frame " << i;
    for (const Quat& rotation : wearer_.pose.rotations)
      ASSERT_NEAR(glm::length(rotation), 1, 1e-3F);
    for (const Vec3& translation : wearer_.pose.translations) ASSERT_TRUE(IsFinite(translation));
  }
}

TEST_P(AnySolve, APoseThatIsNotValidIsNotTracked) {
  wearer_.frame.hands[kLeft].wrist = At({kNan, 1, 0});
  wearer_.frame.hands[kRight].wrist = At({0.2F, 1.1F, -0.2F}, Quat(0, 0, 0, 0));
  wearer_.Step();
  for (const Side side : kSides) {
    EXPECT_EQ(wearer_.pose.hands[side].source, HandSource::kNone);
    EXPECT_LT(wearer_.Where(OnSide(Bone::kHandL, side)).y, 1) << "the arm hangs";
  }
}

TEST_P(AnySolve, ARejectedFrameChangesNothing) {
  wearer_.Play(0.1F);
  const Pose before = wearer_.pose;
  TrackingFrame bad = wearer_.frame;
  bad.head = At({1, 1, 1});
  bad.time_ns -= 1;
  EXPECT_EQ(wearer_.solver.Solve(bad, wearer_.pose), FrameFault::kTimeRunsBackwards);
  bad.time_ns += 2;
  bad.game.origin = Transform{{kNan, 0, 0}};
  EXPECT_EQ(wearer_.solver.Solve(bad, wearer_.pose), FrameFault::kBadGameState);
  EXPECT_EQ(wearer_.pose.rotations, before.rotations);
  EXPECT_EQ(wearer_.solver.Solve(wearer_.frame, wearer_.pose), FrameFault::kNone) << "equal times";
}

TEST_P(AnySolve, ANewEpochAcceptsEarlierTimesAndCountsAsADiscontinuity) {
  wearer_.Play(1);
  const std::uint32_t before = wearer_.pose.discontinuities;
  wearer_.solver.StartEpoch();
  wearer_.frame.time_ns = 0;
  wearer_.Step();
  EXPECT_EQ(wearer_.pose.discontinuities, before + 1);
}

TEST_P(AnySolve, SettlesToStandingWhereItWasLastSeen) {
  wearer_.Step();
  wearer_.Play(1.5F, [&](float t) {
    const Vec3 shift = Vec3(0.3F, -0.5F, 0) * Ramp(t, 0, 1);
    wearer_.frame.head = At(Vec3(0, kEyeHeight, 0) + shift);
  });
  wearer_.TakeWorstPop();
  wearer_.frame = {.time_ns = wearer_.frame.time_ns};
  int steps = 0;
  for (; wearer_.solver.IsSettling() && steps < 1000; ++steps) wearer_.Step();
  EXPECT_LT(steps, 1000);
  EXPECT_TRUE(wearer_.pose.tracking_lost);
  EXPECT_LT(Length(wearer_.Eyes() - Vec3(0.3F, kEyeHeight, 0)), 0.02F);
  EXPECT_LT(wearer_.TakeWorstPop(), 0.02F);
}

TEST_P(AnySolve, AChangeOfOriginCarriesTheBodyRigidly) {
  Wearer still(ConfigWithPrior(GetParam()));
  const Transform origin{{5, 2, -7}, AboutY(1) * AboutX(0.3F)};
  for (Wearer* wearer : {&wearer_, &still}) wearer->Play(0.5F);
  wearer_.frame.game.origin = origin;
  for (Wearer* wearer : {&wearer_, &still}) wearer->Play(0.2F);
  for (const Bone bone : kBones) {
    if (!MannequinRig()->NodeOf(bone)) continue;
    EXPECT_LT(Length(wearer_.Where(bone) - origin * still.Where(bone)), 1e-4F) << BoneName(bone);
  }
  EXPECT_EQ(wearer_.pose.discontinuities, still.pose.discontinuities + 1);
}

TEST(Solver, TheRestPoseStandsAtTheAvatarsOrigin) {
  Solver solver(MannequinRig());
  ASSERT_TRUE(IsOk(solver.Configure({.game = {.origin = Transform{{3, 0, 4}}}})));
  Pose pose;
  solver.RestPose(pose);
  EXPECT_EQ(pose.rotations.size(), MannequinRig()->joints().size());
  EXPECT_LT(Length(Level(pose.hips_position) - Vec3(3, 0, 4)), 0.06F);
  EXPECT_FALSE(solver.IsSettling());
}

TEST(Solver, ARefusedConfigNamesItsFaultAndChangesNothing) {
  Solver solver(MannequinRig());
  EXPECT_TRUE(IsRefused(solver.Configure({.settings = {.scale = 0}}), "scale"));
  EXPECT_TRUE(IsRefused(solver.Configure({.calibration = {.eye_height = 165}}), "eye_height"));
  EXPECT_TRUE(IsRefused(solver.Configure({.game = {.velocity = Vec3(kNan)}}), "velocity"));
  EXPECT_FALSE(solver.config().settings.scale);
}

}  // namespace
}  // namespace sinew::test
