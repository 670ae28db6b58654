#include "sinew/calibrate.h"

#include <gtest/gtest.h>

#include "tests/solver/support/wearer.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

// Someone with eyes at 1.7 m, whose trackers are strapped on askew and reported under wrong roles.
TrackingFrame TPoseAt(const Transform& place = {}) {
  const auto at = [&](const Vec3& position, const Quat& turn = kNoRotation) {
    return TrackedPose{place * Transform{position, turn}};
  };
  TrackingFrame frame;
  frame.head = at({0, 1.7F, 0});
  frame.hands[kLeft].wrist = at({-0.74F, 1.47F, 0.06F}, AboutY(kPi / 2));
  frame.hands[kRight].wrist = at({0.74F, 1.47F, 0.06F}, AboutY(-kPi / 2));
  frame.tracker(Tracker::kLeftFoot) = at({0, 1.02F, 0.21F}, AboutX(1));   // On the belt, behind.
  frame.tracker(Tracker::kHips) = at({0.12F, 0.11F, -0.02F}, AboutZ(2));  // On the right shoe.
  frame.tracker(Tracker::kChest) = at({-0.12F, 0.11F, -0.02F}, AboutY(-1));
  return frame;
}

absl::StatusOr<Calibration> Calibrate(const TrackingFrame& frame, const TypedSizes& typed = {},
                                      const AvatarConfig& config = {}) {
  return CalibrateFromTPose({&frame, 1}, *MannequinRig(), config, typed);
}

const std::optional<TrackerMount>& Mount(const Calibration& calibration, Tracker role) {
  return calibration.trackers[static_cast<int>(role)];
}

TEST(Calibrate, MeasuresSizesAndFindsWhereTrackersAreWorn) {
  const auto calibration = Calibrate(TPoseAt());
  ASSERT_TRUE(IsOk(calibration));
  EXPECT_NEAR(calibration->eye_height.value(), 1.7F, 1e-4F);
  EXPECT_NEAR(calibration->wrist_span.value(), 1.48F, 1e-4F);
  EXPECT_EQ(calibration->floor_height, 0);
  EXPECT_EQ(Mount(*calibration, Tracker::kHips).value().reported_as, Tracker::kLeftFoot);
  EXPECT_EQ(Mount(*calibration, Tracker::kRightFoot).value().reported_as, Tracker::kHips);
  EXPECT_EQ(Mount(*calibration, Tracker::kLeftFoot).value().reported_as, Tracker::kChest);
  EXPECT_FALSE(Mount(*calibration, Tracker::kChest));
}

TEST(Calibrate, TheAvatarThenStandsStraightAndFollowsItsTrackers) {
  Wearer wearer({.calibration = Calibrate(TPoseAt()).value()});
  wearer.frame = TPoseAt();
  wearer.Play(0.5F);
  for (const Bone bone : {Bone::kHips, Bone::kFootL, Bone::kFootR}) {
    EXPECT_LT(AngleBetween(wearer.Turn(bone), kNoRotation), Degrees(1)) << BoneName(bone);
  }
  EXPECT_LT(AngleBetween(wearer.Turn(Bone::kUpperChest), kNoRotation), Degrees(15));
  EXPECT_LT(wearer.Where(Bone::kToeR).y, 0.04F);
  const Vec3 foot = wearer.Where(Bone::kFootR);
  wearer.Play(0.2F, [&](float) {
    wearer.frame.tracker(Tracker::kHips).value().pose.position += Vec3(0, 0.3F, -0.1F) / 18.0F;
  });
  EXPECT_LT(Length(wearer.Where(Bone::kFootR) - foot - Vec3(0, 0.3F, -0.1F)), 0.015F);
}

TEST(Calibrate, GivesTheSameResultAnywhereInTheRoom) {
  const Calibration here = Calibrate(TPoseAt()).value();
  const Calibration there = Calibrate(TPoseAt({{2, 0, 0}, AboutY(kPi / 2)})).value();
  EXPECT_NEAR(here.eye_height.value(), there.eye_height.value(), 1e-4F);
  EXPECT_NEAR(here.wrist_span.value(), there.wrist_span.value(), 1e-4F);
  for (const Tracker role : {Tracker::kHips, Tracker::kLeftFoot, Tracker::kRightFoot}) {
    const Transform a = Mount(here, role).value().tracker_from_joint;
    const Transform b = Mount(there, role).value().tracker_from_joint;
    EXPECT_LT(Length(a.position - b.position), 1e-4F);
    EXPECT_LT(AngleBetween(a.orientation, b.orientation), 1e-3F);
  }
}

TEST(Calibrate, FindsAFloorThatTheRuntimeHasWrong) {
  const TrackingFrame frame = TPoseAt({{0, -1.6F, 0}});
  EXPECT_NEAR(Calibrate(frame).value().floor_height, -1.6F, 0.02F);
  EXPECT_NEAR(Calibrate(frame, {.eye_height = 1.68F}).value().floor_height, -1.58F, 1e-4F);
  EXPECT_EQ(Calibrate(TPoseAt(), {}, {.calibration = {.floor_height = -1.6F}}).value().floor_height,
            0);
}

TEST(Calibrate, TakesASeatedUsersHeightFromTheirArms) {
  const Calibration seated =
      Calibrate(TPoseAt({{0, -0.45F, 0}}), {}, {.settings = {.seated = true}}).value();
  EXPECT_NEAR(seated.eye_height.value(), 1.7F, 0.02F);
  EXPECT_EQ(seated.floor_height, 0);
}

TEST(Calibrate, AnUnseenHandIsRefusedAndATypedSpanWorks) {
  TrackingFrame frame = TPoseAt();
  frame.hands[kLeft] = {};
  EXPECT_TRUE(IsRefused(Calibrate(frame), "left hand is not tracked"));
  EXPECT_EQ(Calibrate(frame, {.wrist_span = 1.5F}).value().wrist_span, 1.5F);
  EXPECT_TRUE(IsRefused(Calibrate(frame, {.wrist_span = 150}), "wrist_span"));
}

TEST(Calibrate, ABadPoseIsRefusedWithTheReason) {
  EXPECT_TRUE(IsRefused(Calibrate({}), "headset is not tracked"));
  EXPECT_TRUE(IsRefused(Calibrate(StandingFrame()), "straight out"));

  TrackingFrame frame = TPoseAt();
  frame.head = At({0, 1.7F, 0}, AboutX(-0.7F));
  EXPECT_TRUE(IsRefused(Calibrate(frame), "look straight ahead"));

  frame = TPoseAt();
  frame.hands[kRight].wrist = At({0.5F, 1.47F, 0.06F});
  EXPECT_TRUE(IsRefused(Calibrate(frame), "straighten both"));

  frame = TPoseAt();
  frame.tracker(Tracker::kLeftKnee) = At({0.2F, 0.1F, 0});
  EXPECT_TRUE(IsRefused(Calibrate(frame), "two trackers seem to be worn at the right foot"));
  frame.tracker(Tracker::kLeftKnee) = At({2, 0.8F, 0});
  EXPECT_TRUE(IsRefused(Calibrate(frame), "left knee is not on the body"));

  const std::array<TrackingFrame, 2> walking = {TPoseAt(), TPoseAt({{0.2F, 0, 0}})};
  EXPECT_TRUE(IsRefused(CalibrateFromTPose(walking, *MannequinRig(), {}), "stand still"));
}

}  // namespace
}  // namespace sinew::test
