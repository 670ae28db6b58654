// What sinew-xr samples, on the scripted runtime.

#include <chrono>

#include "base/clock.h"
#include "tests/support/files.h"
#include "tests/xr_bridge/scripted.h"

namespace sinew::test {
namespace {

using Frame = v1::TrackingFrame;

class Sampling : public Scripted {
 protected:
  void Record(Command flags = {}) {
    flags.insert(flags.end(), {"--record", "-"});
    StartBridge(flags);
  }
  Frame Await(const std::function<bool(const Frame&)>& wanted) {
    return AwaitTracking(*bridge_, wanted);
  }
};

TEST_F(Sampling, AsksForThePredictedDisplayTime) {
  script_.paces = true;
  Record();
  for (int i = 0; i < 10; ++i) {
    const Frame frame = Await(AnyFrame);
    EXPECT_EQ(frame.time_source(), v1::TIME_SOURCE_PREDICTED_DISPLAY);
    EXPECT_EQ(frame.time_ns() % kDisplayPeriod, 0);
    EXPECT_EQ(frame.head().linear_velocity().x(), TimeStamp(frame.time_ns()));
  }
}

TEST_F(Sampling, AsksForTheClockPlusTheLeadWhereNoTimeIsPredicted) {
  script_.predicts = false;
  const std::int64_t start_ns = MonotonicNs();
  Record({"--lead-ms", "200"});
  const Frame frame = Await(AnyFrame);
  EXPECT_EQ(frame.time_source(), v1::TIME_SOURCE_CLOCK);
  EXPECT_EQ(frame.head().linear_velocity().x(), TimeStamp(frame.time_ns()));
  EXPECT_GT(frame.time_ns(), start_ns + 200'000'000);
  EXPECT_LT(frame.time_ns(), MonotonicNs() + 200'000'000);
}

TEST_F(Sampling, NeverExceedsItsRate) {
  script_.predicts = false;
  const std::string path = scratch_ / "take.jsonl";
  const std::int64_t start_ns = MonotonicNs();
  ASSERT_EQ(RunBridge({"--record", path, "--duration", "0.3", "--rate", "20"}).status, 0);
  const std::vector<Frame> frames = ParseTracking(ReadFile(path));
  EXPECT_FALSE(frames.empty());
  EXPECT_LE(std::ssize(frames), (MonotonicNs() - start_ns) / 50'000'000 + 1);
}

TEST_F(Sampling, KeepsEachKindOfPoseApart) {
  Record();
  const Frame frame = Await(HasBothGrips);
  EXPECT_TRUE(IsAt(frame.head(), ToTransform(script_.head)));
  for (int side = 0; side < 2; ++side) {
    const v1::HandTracking& hand = side == 0 ? frame.left_hand() : frame.right_hand();
    EXPECT_TRUE(IsAt(hand.wrist(), ToTransform(script_.hands[side].wrist)));
    EXPECT_TRUE(IsAt(hand.palm(), ToTransform(script_.hands[side].palm)));
    EXPECT_TRUE(IsAt(hand.grip(), ToTransform(script_.hands[side].grip)));
    EXPECT_TRUE(IsAt(hand.aim(), ToTransform(script_.hands[side].aim)));
    EXPECT_EQ(hand.joints_size(), 26);
    EXPECT_EQ(hand.trigger(), script_.trigger);
    EXPECT_EQ(hand.squeeze(), script_.squeeze);
  }
  EXPECT_EQ(script_.controller_profiles_suggested, 5);
}

TEST_F(Sampling, APoseCountsOnlyWhenBothPartsAreValidAndSaysIfItIsTracked) {
  script_.hands[0].grip.flags = kValid;
  script_.hands[0].aim.flags = kTracked & ~XR_SPACE_LOCATION_POSITION_VALID_BIT;
  script_.hands[1].grip.flags = kTracked & ~XR_SPACE_LOCATION_POSITION_TRACKED_BIT;
  script_.hands[1].aim.flags = kTracked & ~XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;
  script_.hands[1].wrist.pose.orientation = {0, 0, 0, 0};
  Record();
  const Frame frame = Await(HasBothGrips);
  EXPECT_FALSE(frame.head().inferred());
  EXPECT_TRUE(frame.left_hand().grip().inferred());
  EXPECT_TRUE(frame.right_hand().grip().inferred());
  EXPECT_FALSE(frame.left_hand().has_aim());
  EXPECT_FALSE(frame.right_hand().has_aim());
  EXPECT_FALSE(frame.right_hand().has_wrist());
  EXPECT_EQ(frame.right_hand().joints_size(), 0);

  script_.head.flags = 0;
  const Frame headless = Await([](const Frame& f) { return !f.has_head(); });
  EXPECT_TRUE(HasBothGrips(headless));
  EXPECT_EQ(headless.reference_space(), v1::REFERENCE_SPACE_STAGE);
}

TEST_F(Sampling, WithoutFocusTheHeadGoesOnAndControllersReturnWithIt) {
  Record();
  Await(HasBothGrips);
  script_.state = XR_SESSION_STATE_VISIBLE;
  const Frame unfocused = Await([](const Frame& f) { return !f.right_hand().has_grip(); });
  EXPECT_TRUE(unfocused.has_head());
  EXPECT_FALSE(unfocused.left_hand().has_trigger());
  EXPECT_TRUE(bridge_->WaitForOutput("no focus"));
  script_.state = XR_SESSION_STATE_FOCUSED;
  Await(HasBothGrips);
}

TEST_F(Sampling, ResumesAfterTheSessionWasStopped) {
  Record();
  Await(HasBothGrips);
  script_.state = XR_SESSION_STATE_IDLE;
  ASSERT_TRUE(bridge_->WaitForOutput("put the headset on"));
  script_.state = XR_SESSION_STATE_FOCUSED;
  EXPECT_EQ(Await(HasBothGrips).recentre_count(), 0);
}

TEST_F(Sampling, RejectedProfilesLeaveTheOthersWorking) {
  script_.only_vive_controllers = true;
  Record();
  EXPECT_EQ(Await(HasBothGrips).left_hand().squeeze(), script_.squeeze);
}

TEST_F(Sampling, AFailedControllerSetUpLeavesHeadAndHandJoints) {
  script_.refuses_action_sets = true;
  Record();
  const Frame frame = Await(AnyFrame);
  EXPECT_TRUE(frame.has_head() && frame.left_hand().has_wrist());
  EXPECT_FALSE(frame.left_hand().has_grip());
}

TEST_F(Sampling, NeedsNoOptionalExtension) {
  script_.optional_extensions = false;
  script_.has_local_floor = false;
  Record();
  const Frame frame = Await(HasBothGrips);
  EXPECT_FALSE(frame.left_hand().has_wrist());
  EXPECT_LT(std::abs(frame.time_ns() - MonotonicNs()), kClockOffset * 9 / 10)
      << "not the runtime's clock";
}

TEST_F(Sampling, ViveTrackersTakeTheirOwnRoleOrTheOneGiven) {
  script_.waist.flags = kTracked;
  Record();
  EXPECT_TRUE(IsAt(Await(HasBothGrips).hips(), ToTransform(script_.waist)));

  Record({"--tracker", "chest=waist"});
  const Frame moved = Await(HasBothGrips);
  EXPECT_TRUE(IsAt(moved.chest(), ToTransform(script_.waist)));
  EXPECT_FALSE(moved.has_hips());
}

TEST_F(Sampling, UsesLocalFloorUntilTheStageIsSetUp) {
  script_.stage_is_set_up = false;
  Record();
  const Frame before = Await(AnyFrame);
  EXPECT_EQ(before.reference_space(), v1::REFERENCE_SPACE_LOCAL_FLOOR);
  EXPECT_FLOAT_EQ(before.head().position().y(), 1.65F);

  script_.stage_is_set_up = true;
  const Frame after = Await([](const Frame& f) { return f.head().position().x() == 0; });
  EXPECT_EQ(after.reference_space(), v1::REFERENCE_SPACE_STAGE);
  EXPECT_NE(after.recentre_count(), before.recentre_count());
}

TEST_F(Sampling, RaisesLocalByTheStatedHeight) {
  script_.has_stage = false;
  script_.has_local_floor = false;
  Record({"--eye-height", "1.5"});
  const Frame frame = Await(AnyFrame);
  EXPECT_EQ(frame.reference_space(), v1::REFERENCE_SPACE_LOCAL);
  EXPECT_FLOAT_EQ(frame.head().position().y(), 1.65F - kLocalOrigin.y + 1.5F);
}

TEST_F(Sampling, ARecentreIsCountedOnTheVeryFrameThatJumps) {
  script_.has_stage = false;
  Record();
  Await(AnyFrame);
  script_.recentre_at = MonotonicNs() + kClockOffset + 100'000'000;
  Await([](const Frame& f) { return f.recentre_count() == 1; });
  for (const Frame& frame : ParseTracking(bridge_->out())) {
    EXPECT_FLOAT_EQ(frame.head().position().x(), -kLocalOrigin.x - frame.recentre_count());
  }
}

TEST_F(Sampling, ARecentreOfAnotherSpaceIsIgnored) {
  Record();
  Await(AnyFrame);
  script_.recentre_at = 1;
  AwaitFrames(5);
  EXPECT_EQ(Await(AnyFrame).recentre_count(), 0);
}

}  // namespace
}  // namespace sinew::test
