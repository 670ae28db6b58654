#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>
#include <lzma.h>

#include <algorithm>

#include "base/status_macros.h"
#include "formats/import/capture.h"
#include "sinew/import.h"
#include "tests/formats/import/figure.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

absl::StatusOr<std::vector<TrackingFrame>> TrackingFromBvh(
    std::string_view bytes, CaptureTrackers trackers = CaptureTrackers::kNone,
    std::string* warnings = nullptr) {
  ASSIGN_OR_RETURN(const MotionText text, OpenMotionText(ByteSource::Of(bytes), "a.bvh"));
  if (!text.is_capture) return absl::InvalidArgumentError("not a capture");
  std::vector<TrackingFrame> frames;
  const auto keep = [&](const TrackingFrame& frame, std::size_t /*frame_count*/) {
    frames.push_back(frame);
    return absl::OkStatus();
  };
  RETURN_IF_FAILED(TrackCapture(*text.lines, trackers, keep, [&](const std::string& warning) {
    if (warnings != nullptr) *warnings += warning;
  }));
  return frames;
}

std::string WarningsOf(const std::string& bytes) {
  std::string warnings;
  EXPECT_TRUE(IsOk(TrackingFromBvh(bytes, CaptureTrackers::kNone, &warnings)));
  return warnings;
}

// The figure's file, with its three rows to change.
struct FigureRows {
  FigureRows() {
    const std::string text = FigureBvh();
    const std::size_t end = text.find('\n', text.find("Frame Time")) + 1;
    header = text.substr(0, end);
    for (const absl::string_view row : absl::StrSplit(text.substr(end), '\n', absl::SkipEmpty())) {
      rows.push_back(absl::StrSplit(row, ' '));
    }
  }
  std::string Text() const {
    std::string text = header;
    for (const auto& row : rows) text += absl::StrJoin(row, " ") + "\n";
    return text;
  }
  std::string LineOf(int row) const {
    return "line " + std::to_string(std::ranges::count(header, '\n') + 1 + row);
  }

  std::string header;
  std::vector<std::vector<std::string>> rows;
};

Transform PoseOf(const std::optional<TrackedPose>& tracked) {
  if (!tracked) throw std::runtime_error("a device is not tracked");
  return tracked->pose;
}

// The figure's last frame: it faces +Z at x = 0.2, with its left forearm pointing ahead.
void ExpectTheFiguresTracking(const std::string& bytes, float tolerance = 0.02F) {
  const auto frames = TrackingFromBvh(bytes, CaptureTrackers::kHipsAndFeet);
  ASSERT_TRUE(IsOk(frames));
  ASSERT_EQ(frames->size(), 3);
  const TrackingFrame& frame = frames->back();
  EXPECT_EQ(frame.time_ns, 40'000'000);
  const auto expect = [&](const std::optional<TrackedPose>& device, const Vec3& position,
                          const Vec3& ahead, float slack = 0) {
    EXPECT_TRUE(IsWithin(tolerance + slack, PoseOf(device).position, position));
    EXPECT_TRUE(IsWithin(0.02F, PoseOf(device).orientation * Vec3(0, 0, -1), ahead));
    EXPECT_TRUE(IsWithin(0.02F, PoseOf(device).orientation * Vec3(0, 1, 0), {0, 1, 0}));
  };
  expect(frame.head, {0.2F, 1.65F, 0.09F}, {0, 0, 1}, 0.02F);
  expect(frame.hands[kLeft].wrist, {0.66F, 1.42F, 0.26F}, {0, 0, 1});
  expect(frame.hands[kRight].wrist, {-0.52F, 1.42F, 0}, {-1, 0, 0});
  expect(frame.tracker(Tracker::kHips), {0.2F, 0.95F, 0}, {0, 0, 1});
  expect(frame.tracker(Tracker::kLeftFoot), {0.3F, 0.08F, 0}, {0, 0, 1});
}

TEST(CaptureTracking, GivesHeadAndWristsWithOpenXrAxes) { ExpectTheFiguresTracking(FigureBvh()); }

TEST(CaptureTracking, WearsOnlyTheTrackersAskedFor) {
  EXPECT_FALSE(TrackingFromBvh(FigureBvh()).value()[0].tracker(Tracker::kHips));
  const TrackingFrame frame = TrackingFromBvh(FigureBvh(), CaptureTrackers::kHips).value()[0];
  EXPECT_TRUE(frame.tracker(Tracker::kHips));
  EXPECT_FALSE(frame.tracker(Tracker::kLeftFoot));
}

TEST(CaptureTracking, RecognisesCommonUnitsAndNormalisesOthers) {
  for (const float units : {1.0F, 1000.0F, 39.37F}) {
    ExpectTheFiguresTracking(FigureBvh({.units_per_metre = units}));
  }
  ExpectTheFiguresTracking(FigureBvh({.units_per_metre = 17.7F}), 0.05F);
}

TEST(CaptureTracking, StandsZUpCapturesUpright) {
  const Quat z_up = glm::angleAxis(glm::radians(90.0F), Vec3(1, 0, 0));
  ExpectTheFiguresTracking(FigureBvh({.file_from_world = z_up}));
  ExpectTheFiguresTracking(FigureBvh({.file_from_world = z_up, .turn_zero_pose = true}));
}

TEST(CaptureTracking, LeavesALyingFigureLying) {
  const auto frames = TrackingFromBvh(FigureBvh({.lying = true}));
  ASSERT_TRUE(IsOk(frames));
  EXPECT_LT(PoseOf(frames->front().head).position.y, 0.3F);
}

TEST(CaptureTracking, TakesTheFirstFrameWhereTheZeroPoseIsNoBody) {
  ExpectTheFiguresTracking(FigureBvh({.bone_aligned = true}));
}

TEST(CaptureTracking, ReadsTheWaysThatExportersWriteIt) {
  const std::string text = FigureBvh();
  for (const auto& [from, to] : std::initializer_list<std::pair<const char*, const char*>>{
           {"\n", "\r"},
           {" ", " \t"},
           {" ", "\xC2\xA0"},
           {"\n{", " {"},
           {".", ","},
           {"JOINT ", "Joint mixamorig:"},
           {"HIERARCHY", "# Take 2\n\n// of 3\nHIERARCHY"},
           {"0.02\n", "0.02 # 50 Hz\n"},
           {"Frames: 3", "Frames:4"},
           {"Frames: 3", "Frames: 5"},
           {"Frame Time: 0.02", "Frame Time : 2e-2"}}) {
    SCOPED_TRACE(to);
    ExpectTheFiguresTracking(absl::StrReplaceAll(text, {{from, to}}));
  }
}

TEST(CaptureTracking, ReadsXz) {
  const std::string text = FigureBvh();
  std::string packed(text.size(), '\0');
  std::size_t size = 0;
  ASSERT_EQ(lzma_easy_buffer_encode(
                1, LZMA_CHECK_CRC32, nullptr, reinterpret_cast<const std::uint8_t*>(text.data()),
                text.size(), reinterpret_cast<std::uint8_t*>(packed.data()), &size, packed.size()),
            LZMA_OK);
  packed.resize(size);
  ExpectTheFiguresTracking(packed);
  EXPECT_TRUE(IsRefused(TrackingFromBvh(packed.substr(0, size / 2)), "xz data is truncated"));
  EXPECT_TRUE(IsRefused(ImportModel(packed, {.max_bytes = size}), "once decompressed"));
}

TEST(CaptureTracking, NamesWhatIsWrong) {
  const std::string text = FigureBvh();
  const auto with = [&](const char* from, const char* to) {
    return TrackingFromBvh(absl::StrReplaceAll(text, {{from, to}}));
  };
  EXPECT_TRUE(IsRefused(with("Xposition", "Wposition"), "line 5: expected a channel"));
  EXPECT_TRUE(IsRefused(with("OFFSET 0 0 0", "OFFSET nan 0 0"), "line 4: expected a number"));
  EXPECT_TRUE(IsRefused(with("Frames: 3", "Frames: 30"), "states 30 frames"));
  EXPECT_TRUE(IsRefused(with("Time: 0.02", "Time: 0"), "Frame Time"));
  EXPECT_TRUE(IsRefused(TrackingFromBvh(text.substr(0, text.find("MOTION"))), "no frames"));
}

TEST(CaptureTracking, RefusesAShortOrLongRowThoughTheyAddUp) {
  for (const int row : {0, 1}) {
    FigureRows short_first;
    short_first.rows[row].pop_back();
    short_first.rows[row + 1].emplace_back("0");
    EXPECT_TRUE(
        IsRefused(TrackingFromBvh(short_first.Text()), short_first.LineOf(row) + ": the row"));
    FigureRows long_first;
    long_first.rows[row].emplace_back("0");
    long_first.rows[row + 1].pop_back();
    EXPECT_TRUE(
        IsRefused(TrackingFromBvh(long_first.Text()), long_first.LineOf(row) + ": the row"));
    // A skeleton needs only the first.
    EXPECT_EQ(ImportModel(long_first.Text()).ok(), row > 0);
  }
}

TEST(CaptureTracking, ReadsRowsThatAreWrappedOrShareALine) {
  const FigureRows figure;
  const std::size_t columns = figure.rows[0].size();
  for (const std::size_t width : {std::size_t{1}, std::size_t{7}, 3 * columns}) {
    std::string text = figure.header;
    for (std::size_t i = 0; i < 3 * columns; ++i) {
      text += figure.rows[i / columns][i % columns] + ((i + 1) % width == 0 ? "\n" : " ");
    }
    ExpectTheFiguresTracking(text);
  }
}

TEST(CaptureTracking, SkipsACutLastRowWithAWarning) {
  const FigureRows figure;
  for (const char* end : {"1 2 3", "1 2 -", "1e", "4.\n\n"}) {
    ExpectTheFiguresTracking(figure.Text() + end);
    EXPECT_EQ(WarningsOf(figure.Text() + end),
              "a.bvh: " + figure.LineOf(3) + " is cut off, and was skipped");
  }
  EXPECT_EQ(WarningsOf(figure.Text()), "");
}

TEST(CaptureTracking, FillsInALostNumberWithAWarning) {
  for (const char* lost : {"nan", "-nan(ind)", "1.#QNAN", "inf"}) {
    for (const int row : {0, 2}) {
      FigureRows figure;
      figure.rows[row][1] = lost;
      ExpectTheFiguresTracking(figure.Text());
      EXPECT_TRUE(WarningsOf(figure.Text()).starts_with("a.bvh: " + figure.LineOf(row)));
    }
  }
  FigureRows figure;
  for (auto& row : figure.rows) row[1] = "nan";
  EXPECT_TRUE(IsRefused(TrackingFromBvh(figure.Text()), "column 2 has no number"));
}

TEST(CaptureTracking, RealCapturesAreUprightAtAPersonsSize) {
  SKIP_WITHOUT_SHARED();
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SharedPath("mocap/as-found"))) {
    if (entry.path().extension() != ".bvh") continue;
    SCOPED_TRACE(entry.path());
    ++files;
    const auto frames = TrackingFromBvh(ReadFile(entry.path()), CaptureTrackers::kHipsAndFeet);
    ASSERT_TRUE(IsOk(frames));
    std::vector<float> statures;
    std::vector<float> ankles;
    Vec3 head_up{0};
    for (const TrackingFrame& frame : *frames) {
      ankles.push_back(std::min(PoseOf(frame.tracker(Tracker::kLeftFoot)).position.y,
                                PoseOf(frame.tracker(Tracker::kRightFoot)).position.y));
      statures.push_back(PoseOf(frame.head).position.y - ankles.back());
      head_up += PoseOf(frame.head).orientation * Vec3(0, 1, 0);
    }
    std::ranges::sort(ankles);
    EXPECT_NEAR(std::ranges::max(statures), 1.5F, 0.2F);
    EXPECT_NEAR(ankles[ankles.size() / 4], 0.1F, 0.06F);
    EXPECT_GT(glm::normalize(head_up).y, 0.85F);
  }
  EXPECT_GE(files, 7);
}

}  // namespace
}  // namespace sinew::test
