#include "apps/cli/tracking_input.h"

#include <absl/strings/str_cat.h>

#include <filesystem>
#include <utility>

#include "base/status_macros.h"
#include "formats/recording/recording.h"
#include "formats/recording/tracking_check.h"
#include "sinew/convert_tracking.h"

namespace sinew {

void TrackingInput::Declare(Flags& flags, const std::string& name) {
  flags.Add(name, &path_, "A tracking recording or a BVH capture (- for standard input)")
      .Required()
      .ValueName("TRACKING");
  flags
      .Add("--points", &points_,
           "What a BVH figure wears: 3 is head and hands, 4 adds hips, 6 feet")
      .OneOf({"3", "4", "6"})
      .ValueName("N");
}

bool TrackingInput::CanRepeat() const {
  std::error_code ignored;
  return path_ != "-" && !std::filesystem::is_other(path_, ignored);
}

absl::Status TrackingInput::Open() {
  if (text_.lines) return absl::OkStatus();
  ASSIGN_OR_RETURN(auto bytes, ByteSource::Open(path_));
  ASSIGN_OR_RETURN(text_, OpenMotionText(std::move(bytes), path_));
  if (!text_.is_capture && !points_.empty())
    return UsageError("--points is only for a BVH capture");
  return absl::OkStatus();
}

absl::Status TrackingInput::CheckAhead() {
  RETURN_IF_FAILED(Open());
  // A capture is always read through before its first frame.
  if (text_.is_capture || !CanRepeat()) return absl::OkStatus();
  return ForEachFrame(
      [](const auto& /*frame*/, const auto& /*position*/) { return absl::OkStatus(); });
}

absl::Status TrackingInput::ForEachFrame(const Visitor& visit) {
  RETURN_IF_FAILED(Open());
  std::unique_ptr<LineReader> lines = std::move(text_.lines);
  bool visited = false;
  const Visitor noting = [&](const v1::TrackingFrame& frame, const Position& position) {
    visited = true;
    return visit(frame, position);
  };
  absl::Status status = text_.is_capture ? ForEachCapturedFrame(*lines, noting)
                                         : ForEachRecordedFrame(std::move(lines), noting);
  was_read_ = true;
  if (status.ok() && !visited) return absl::InvalidArgumentError(path_ + " holds no frames");
  return status;
}

absl::Status TrackingInput::ForEachCapturedFrame(LineReader& lines, const Visitor& visit) const {
  CaptureTrackers trackers = CaptureTrackers::kNone;
  if (points_ == "4") trackers = CaptureTrackers::kHips;
  if (points_ == "6") trackers = CaptureTrackers::kHipsAndFeet;
  std::size_t number = 0;
  Position position{[&] { return absl::StrCat(path_, ": frame ", number); }};
  v1::TrackingFrame message;
  const auto pass_on = [&](const TrackingFrame& frame, std::size_t frame_count) {
    position.progress = static_cast<double>(++number) / static_cast<double>(frame_count);
    ToProto(frame, message);
    return visit(message, position);
  };
  return TrackCapture(lines, trackers, pass_on, [this](const auto& warning) { WarnOnce(warning); });
}

absl::Status TrackingInput::ForEachRecordedFrame(std::unique_ptr<LineReader> lines,
                                                 const Visitor& visit) const {
  RecordingReader reader(std::move(lines));
  Position position{[&] { return reader.place(); }};
  TrackingCheck check;
  for (v1::TrackingFrame frame;;) {
    ASSIGN_OR_RETURN(const bool more, reader.Next(frame));
    if (!more) break;
    check.Add(frame, reader.line_number());
    position.progress = reader.progress();
    RETURN_IF_FAILED(visit(frame, position));
  }
  // First, as a misspelt field is the likely cause of a refusal.
  for (const std::string& warning : reader.warnings()) WarnOnce(warning);
  const absl::StatusOr<std::vector<std::string>> doubts = check.Judge();
  if (!doubts.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(path_, ": ", doubts.status().message()));
  }
  for (const std::string& doubt : *doubts) WarnOnce(path_ + ": " + doubt);
  return absl::OkStatus();
}

void TrackingInput::WarnOnce(const std::string& warning) const {
  if (!was_read_) Warn(warning);
}

}  // namespace sinew
