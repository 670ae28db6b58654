#include "solver/stages/input/device_trust.h"

#include <gtest/gtest.h>

#include "tests/solver/stages/input/person.h"

namespace sinew::test {
namespace {

// What became of the body while one device lied, beside a twin whose devices did not.
struct Damage {
  float step = 0;     // The furthest that a joint moved in a frame.
  float dragged = 0;  // The furthest that one was from the twin's.
  float left = 0;     // The same, 3 s after the lie ended.
};

using Device = TrackedPose& (*)(TrackingFrame&);
TrackedPose& HipTracker(TrackingFrame& frame) { return frame.tracker(Tracker::kHips).value(); }
TrackedPose& FootTracker(TrackingFrame& frame) { return frame.tracker(Tracker::kLeftFoot).value(); }
TrackedPose& Controller(TrackingFrame& frame) { return frame.hands[kRight].grip.value(); }

Damage Lie(Device device, float seconds, const std::function<void(float, TrackedPose&)>& lie) {
  Wearer wearer;
  Wearer twin;
  for (Wearer* one : {&wearer, &twin}) {
    Person{.has_trackers = true}.Track(one->frame);
    one->frame.hands[kRight] = {.grip = At({0.22F, 1.05F, -0.25F}, AboutX(0.7F))};
    one->Play(1);
  }
  Damage damage;
  PerBone<Vec3> before{};
  const auto move = [&](float t) {
    for (const Bone bone : kBones) {
      if (bone <= Bone::kToeR) before[bone] = wearer.Where(bone);
    }
    device(wearer.frame) = device(twin.frame);
    if (t <= seconds) lie(t, device(wearer.frame));
    twin.Step();
  };
  wearer.Play(seconds + 3, move, [&] {
    damage.left = 0;
    for (const Bone bone : kBones) {
      if (bone > Bone::kToeR) continue;
      damage.step = std::max(damage.step, Length(wearer.Where(bone) - before[bone]));
      damage.left = std::max(damage.left, Length(wearer.Where(bone) - twin.Where(bone)));
    }
    damage.dragged = std::max(damage.dragged, damage.left);
  });
  return damage;
}

constexpr std::array<Vec3, 4> kDriftWays = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}}};

TEST(DeviceTrust, ATrackerThatDriftsAwayAndSnapsBackFlingsNothing) {
  for (const Device device : {HipTracker, FootTracker}) {
    for (const Vec3& way : kDriftWays) {
      for (const float seconds : {0.5F, 2.0F}) {
        SCOPED_TRACE(testing::Message() << "along " << way.x << ", " << way.y << " in " << seconds);
        const Damage damage = Lie(device, seconds, [&](float t, TrackedPose& pose) {
          pose.pose.position += way * (3 * t / seconds);
        });
        EXPECT_LT(damage.step, 0.1F);
        EXPECT_LT(damage.left, 0.02F);
      }
    }
  }
}

TEST(DeviceTrust, AControllerThatDriftsAwayAndSnapsBackFlingsNothing) {
  const Damage damage =
      Lie(Controller, 0.5F, [](float t, TrackedPose& pose) { pose.pose.position.x += 6 * t; });
  EXPECT_LT(damage.step, 0.1F);
  EXPECT_LT(damage.left, 0.02F);
}

TEST(DeviceTrust, AnInferredDeviceDragsLittle) {
  for (const Device device : {HipTracker, FootTracker, Controller}) {
    const Damage damage = Lie(device, 0.5F, [](float t, TrackedPose& pose) {
      pose.pose.position.x += 6 * t;
      pose.inferred = true;
    });
    EXPECT_LT(damage.dragged, 0.3F);
    EXPECT_LT(damage.step, 0.1F);
    EXPECT_LT(damage.left, 0.02F);
  }
}

TEST(DeviceTrust, ATrackerThatLeapsOrFlipsForAMomentMovesNothing) {
  for (const Device device : {HipTracker, FootTracker}) {
    const auto leap = [](float, TrackedPose& pose) { pose.pose.position += Vec3(0.2F, 0.2F, 0); };
    const auto flip = [](float, TrackedPose& pose) { pose.pose.orientation = AboutY(3); };
    EXPECT_LT(Lie(device, 0.1F, leap).dragged, 0.02F);
    EXPECT_LT(Lie(device, 0.1F, flip).dragged, 0.02F);
  }
}

TEST(DeviceTrust, DevicesThatAreLeftBehindLetTheBodyGo) {
  for (const bool inferred : {false, true}) {
    Wearer wearer;
    Person{.has_trackers = true}.Track(wearer.frame);
    wearer.frame.hands = {{{}, {.grip = At({0.2F, 1.1F, -0.2F})}}};
    wearer.Play(0.5F);
    for (const Device device : {HipTracker, Controller}) device(wearer.frame).inferred = inferred;
    const float walked = inferred ? 0.5F : 2;
    wearer.frame.tracker(Tracker::kLeftFoot).reset();
    wearer.frame.tracker(Tracker::kRightFoot).reset();
    wearer.Play(4, [&](float t) {
      wearer.frame.head = At({0, kEyeHeight, -walked * Ramp(t, 0, 2)});
    });
    EXPECT_NEAR(wearer.Where(Bone::kHips).z, 0.08F - walked, 0.2F);
    EXPECT_EQ(wearer.pose.hands[kRight].source, HandSource::kNone);
  }
}

TEST(DeviceTrust, AControllerThatIsBrieflyOutOfSightIsFollowed) {
  Wearer wearer;
  wearer.frame.hands[kRight] = {.grip = At({0.2F, 1.2F, -0.2F})};
  wearer.Play(0.2F);
  const Vec3 before = wearer.Where(Bone::kHandR);
  Controller(wearer.frame).inferred = true;
  wearer.Play(1, [&](float t) { Controller(wearer.frame).pose.position.y = 1.2F + 0.15F * t; });
  EXPECT_LT(Length(wearer.Where(Bone::kHandR) - before - kUp * 0.15F), 0.001F);
}

TEST(DeviceTrust, AFastKickAndAPunchAreNeverDoubted) {
  for (const float rate : {30.0F, 90.0F, 144.0F}) {
    DeviceTrust trust;
    for (int i = 0; i < static_cast<int>(rate); ++i) {
      // The foot reaches 15 m/s, and the hand crosses the body in one frame.
      const Quat swing = AboutX(1.8F * Ramp(static_cast<float>(i) / rate, 0.3F, 0.45F));
      TrackingFrame frame;
      Person{.has_trackers = true}.Track(frame);
      FootTracker(frame) = At(Vec3(-0.09F, 0.92F, 0.08F) + swing * Vec3(0, -0.84F, 0), swing);
      frame.hands[kRight].wrist = At({i % 2 == 0 ? 0.5F : -0.3F, 1.4F, -0.3F});
      Sources sources = ChooseSources(frame, {});
      trust.Screen({kEyeHeight, 1 / rate, false}, sources);
      ASSERT_TRUE(sources.tracker(Tracker::kLeftFoot) && sources.wrists[kRight])
          << rate << " " << i;
    }
  }
}

}  // namespace
}  // namespace sinew::test
