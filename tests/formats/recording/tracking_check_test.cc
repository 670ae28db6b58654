#include "formats/recording/tracking_check.h"

#include <absl/strings/str_join.h>

#include <cmath>
#include <functional>

#include "tests/client/support/fixtures.h"

namespace sinew::test {
namespace {

using FrameChange = std::function<void(v1::TrackingFrame&, int)>;

// The warnings for a standing wearer with two controllers, after a change to each frame.
absl::StatusOr<std::string> Verdict(const FrameChange& change, int frames = 30) {
  TrackingCheck check;
  for (int i = 0; i < frames; ++i) {
    v1::TrackingFrame frame;
    frame.set_time_ns(1'000'000'000 + (std::int64_t{11'111'111} * i));
    for (const auto& [pose, y] : {std::pair(frame.mutable_head(), 1.65F),
                                  std::pair(frame.mutable_left_hand()->mutable_grip(), 1.0F),
                                  std::pair(frame.mutable_right_hand()->mutable_grip(), 1.1F)}) {
      pose->mutable_position()->set_y(y);
      pose->mutable_orientation()->set_w(1);
    }
    change(frame, i);
    check.Add(frame, i + 1);
  }
  const auto warnings = check.Judge();
  if (!warnings.ok()) return warnings.status();
  return absl::StrJoin(*warnings, "\n");
}

FrameChange OnEachPose(const std::function<void(v1::TrackedPose&)>& change) {
  return [change](v1::TrackingFrame& frame, int /*index*/) {
    change(*frame.mutable_head());
    change(*frame.mutable_left_hand()->mutable_grip());
    change(*frame.mutable_right_hand()->mutable_grip());
  };
}

FrameChange Heights(float factor, float added = 0) {
  return OnEachPose([=](v1::TrackedPose& pose) {
    pose.mutable_position()->set_y((pose.position().y() * factor) + added);
  });
}

FrameChange TimesOver(double divisor) {
  return [=](v1::TrackingFrame& frame, int /*index*/) {
    frame.set_time_ns(std::llround(static_cast<double>(frame.time_ns()) / divisor));
  };
}

FrameChange HeadAlone(float height) {
  return [=](v1::TrackingFrame& frame, int /*index*/) {
    frame.clear_left_hand();
    frame.clear_right_hand();
    frame.mutable_head()->mutable_position()->set_y(height);
  };
}

TEST(TrackingCheck, NamesMissingTimesAndTheirUnit) {
  EXPECT_TRUE(IsRefused(Verdict(TimesOver(1e30)), "line 1: no frame has a time"));
  EXPECT_TRUE(IsRefused(Verdict(TimesOver(1e9)), "not seconds"));
  EXPECT_TRUE(IsRefused(Verdict(TimesOver(1e9), 200), "in seconds"));
  EXPECT_TRUE(IsRefused(Verdict(TimesOver(1e6)), "line 2: 'time_ns' rises by about 11"));
  EXPECT_TRUE(IsRefused(Verdict(TimesOver(1e6)), "in milliseconds"));
  EXPECT_TRUE(IsRefused(Verdict(TimesOver(1e3)), "in microseconds"));
}

TEST(TrackingCheck, NamesTheUnitOfPositions) {
  EXPECT_TRUE(IsRefused(Verdict(Heights(100), 1), "centimetres"));
  EXPECT_TRUE(IsRefused(Verdict(Heights(100, -160)), "centimetres"));
  EXPECT_TRUE(IsRefused(Verdict(Heights(1000)), "millimetres"));
  EXPECT_TRUE(IsRefused(Verdict(HeadAlone(165)), "line 1: no person is that large"));
}

TEST(TrackingCheck, RefusesNoOrientationsAtAllAndWarnsOfOneDevicesLack) {
  EXPECT_TRUE(IsRefused(Verdict(OnEachPose(&v1::TrackedPose::clear_orientation)), "orientation"));
  const auto head = [](auto& frame, int /*index*/) { frame.mutable_head()->clear_orientation(); };
  EXPECT_TRUE(Verdict(head).value_or("").starts_with("line 1: 'head' has positions but no"));
}

TEST(TrackingCheck, OnlyWarnsWhereItCannotBeSure) {
  EXPECT_NE(Verdict(TimesOver(1e30), 3).value_or(""), "");
  EXPECT_NE(Verdict([](auto& frame, int /*index*/) { frame.set_time_ns(1e9); }).value_or(""), "");
  const auto joined = [](auto& frame, int i) { Heights(i < 100 ? 1 : 100)(frame, i); };
  EXPECT_TRUE(Verdict(joined, 200).value_or("").starts_with("line 101: no person"));
}

TEST(TrackingCheck, PassesAllThatARecordingMayHold) {
  const std::vector<FrameChange> allowed = {
      Heights(0.1F),    // Lying.
      Heights(1, 500),  // With the game's ground far up.
      Heights(0),       // Zeros left out.
      HeadAlone(1.2F),
      OnEachPose([](auto& pose) { pose.mutable_position()->set_x(5000); }),
      OnEachPose([](auto& pose) { pose.mutable_position()->set_x(NAN); }),
      OnEachPose(&v1::TrackedPose::Clear),
      [](auto& frame, int /*index*/) { frame.mutable_head()->mutable_position()->set_x(30); },
      [](auto& frame, int /*index*/) { frame.mutable_origin()->mutable_position()->set_y(1e5); },
      [](auto& frame, int i) { frame.set_time_ns(i / 3 * 11'111'111); },
      [](auto& frame, int i) { frame.set_time_ns(i * 1'000'000); },
      [](auto& frame, int i) { Heights(i == 4 ? 100 : 1)(frame, i); }};
  for (std::size_t i = 0; i < allowed.size(); ++i) {
    EXPECT_EQ(Verdict(allowed[i]).value_or("refused"), "") << i;
  }
  EXPECT_EQ(Verdict(TimesOver(1e30), 1).value_or("refused"), "");
}

}  // namespace
}  // namespace sinew::test
