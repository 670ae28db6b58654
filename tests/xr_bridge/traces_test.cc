// Real headset recordings, with their zero rows, repeated times, gaps and lost hands.

#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "sinew/avatar_driver.h"
#include "tests/xr_bridge/live_frames.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {
namespace {

using Row = std::vector<std::string>;

std::vector<Row> ReadTrace(const std::string& name) {
  const Outcome unpacked = RunToEnd({"xz", "-dc", SharedPath("xr-traces/" + name + ".csv.xz")});
  std::vector<Row> rows;
  for (const absl::string_view line : absl::StrSplit(unpacked.out, '\n', absl::SkipEmpty())) {
    rows.push_back(absl::StrSplit(line, ','));
  }
  if (!rows.empty()) rows.erase(rows.begin());
  return rows;
}

std::int64_t TimeOf(const Row& row) { return std::llround(std::stod(row[0]) * 1e9); }

// Reads seven cells. `mirror` is -1 for Unity's left-handed axes.
template <typename Message>
void ReadPose(const Row& row, int column, Message& pose, float mirror = 1) {
  const auto cell = [&](int offset) { return std::stof(row[column + offset]); };
  pose.mutable_position()->set_x(cell(0));
  pose.mutable_position()->set_y(cell(1));
  pose.mutable_position()->set_z(mirror * cell(2));
  pose.mutable_orientation()->set_x(mirror * cell(3));
  pose.mutable_orientation()->set_y(mirror * cell(4));
  pose.mutable_orientation()->set_z(cell(5));
  pose.mutable_orientation()->set_w(cell(6));
}

std::vector<v1::TrackingFrame> SaberFrames(const std::string& name) {
  std::vector<v1::TrackingFrame> frames;
  for (const Row& row : ReadTrace(name)) {
    v1::TrackingFrame& frame = frames.emplace_back();
    frame.set_time_ns(TimeOf(row));
    ReadPose(row, 1, *frame.mutable_head(), -1);
    ReadPose(row, 8, *frame.mutable_left_hand()->mutable_aim(), -1);
    ReadPose(row, 15, *frame.mutable_right_hand()->mutable_aim(), -1);
  }
  return frames;
}

void ReadController(const Row& row, int column, v1::HandTracking& hand) {
  if (row[column] == "none") return;
  ReadPose(row, column + 1, *hand.mutable_aim());
  ReadPose(row, column + 8, *hand.mutable_grip());
}

// WebXR has no palm joint: the wrist stands in for it.
void ReadJoints(const Row& row, v1::HandTracking& hand) {
  ReadPose(row, 2, *hand.mutable_wrist());
  ReadPose(row, 2, *hand.add_joints());
  for (int joint = 0; joint < 25; ++joint) ReadPose(row, 2 + 8 * joint, *hand.add_joints());
}

std::vector<v1::TrackingFrame> QuestFrames() {
  std::vector<v1::TrackingFrame> frames;
  std::map<std::int64_t, std::size_t> by_time;
  for (const Row& row : ReadTrace("webxr_quest_devices")) {
    by_time[TimeOf(row)] = frames.size();
    v1::TrackingFrame& frame = frames.emplace_back();
    frame.set_time_ns(TimeOf(row));
    ReadPose(row, 1, *frame.mutable_head());
    ReadController(row, 8, *frame.mutable_left_hand());
    ReadController(row, 23, *frame.mutable_right_hand());
  }
  for (const Row& row : ReadTrace("webxr_quest_hand_joints")) {
    v1::TrackingFrame& frame = frames[by_time.at(TimeOf(row))];
    ReadJoints(row, row[1] == "left" ? *frame.mutable_left_hand() : *frame.mutable_right_hand());
  }
  return frames;
}

bool IsSound(const v1::PoseFrame& pose) {
  float sum = pose.scale() + glm::length(ToTransform(pose.root()).position);
  for (const float value : pose.translations()) sum += value;
  const float* end = pose.rotations().data() + pose.rotations_size();
  for (const float* q = pose.rotations().data(); q != end; q += 4) {
    const bool is_unit =
        std::abs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 1e-3F;
    if (!is_unit) return false;
  }
  return std::isfinite(sum) && !pose.rotations().empty();
}

// Returns what the left hand followed at one time or another.
std::set<v1::HandSource> ExpectSoundPoses(const std::vector<v1::TrackingFrame>& frames) {
  AvatarDriver driver(Rig::Create(MakeMannequin()).value());
  std::set<v1::HandSource> sources;
  v1::PoseFrame pose;
  int rejected = 0;
  int unsound = 0;
  for (const v1::TrackingFrame& frame : frames) {
    if (driver.Solve(frame) != FrameFault::kNone) ++rejected;
    driver.WriteFrame({}, pose);
    if (!IsSound(pose)) ++unsound;
    sources.insert(pose.left_hand().source());
  }
  EXPECT_GT(frames.size(), 1000);
  EXPECT_EQ(unsound, 0);
  EXPECT_LE(rejected, 1) << "at most the row of zeros";
  return sources;
}

TEST(Traces, SaberGamesSolveToFinitePoses) {
  SKIP_WITHOUT_SHARED();
  for (const char* name : {"beat_saber_1", "beat_saber_2"}) {
    EXPECT_TRUE(ExpectSoundPoses(SaberFrames(name)).contains(v1::HAND_SOURCE_AIM)) << name;
  }
}

TEST(Traces, ControllersThenBareHandsSolveToFinitePoses) {
  SKIP_WITHOUT_SHARED();
  EXPECT_EQ(ExpectSoundPoses(QuestFrames()),
            std::set({v1::HAND_SOURCE_UNSPECIFIED, v1::HAND_SOURCE_WRIST, v1::HAND_SOURCE_GRIP}));
}

}  // namespace
}  // namespace sinew::test
