#include "apps/cli/tracking_input.h"

#include <absl/strings/str_cat.h>

#include <filesystem>
#include <fstream>

#include "base/status_macros.h"
#include "formats/import/capture.h"
#include "formats/recording/recording.h"
#include "sinew/convert_tracking.h"

namespace sinew {
namespace {

bool IsCapture(const std::string& path) {
  // Looking into a pipe would use up its start.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(256, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), static_cast<std::streamsize>(start.size())).gcount());
  return LooksLikeBvh(start) || (path.ends_with(".bvh") && start.find("{\"") == std::string::npos);
}

}  // namespace

void TrackingInput::Declare(Flags& flags, const std::string& name) {
  flags.Add(name, &path_, "A tracking recording (- for standard input), or a BVH capture")
      .Required()
      .ValueName("TRACKING");
  flags
      .Add("--points", &points_,
           "What a BVH figure wears: 3 is head and hands, 4 adds hips, 6 feet")
      .OneOf({"3", "4", "6"})
      .ValueName("N");
}

absl::Status TrackingInput::ForEachFrame(const Visitor& visit) const {
  const bool capture = IsCapture(path_);
  if (!capture && !points_.empty()) return UsageError("--points is only for a BVH capture");
  bool visited = false;
  const Visitor noting = [&](const v1::TrackingFrame& frame, const Position& position) {
    visited = true;
    return visit(frame, position);
  };
  absl::Status status = capture ? ForEachCapturedFrame(noting) : ForEachRecordedFrame(noting);
  if (status.ok() && !visited) return absl::InvalidArgumentError(path_ + " holds no frames");
  return status;
}

absl::Status TrackingInput::ForEachCapturedFrame(const Visitor& visit) const {
  CaptureTrackers trackers = CaptureTrackers::kNone;
  if (points_ == "4") trackers = CaptureTrackers::kHips;
  if (points_ == "6") trackers = CaptureTrackers::kHipsAndFeet;
  ASSIGN_OR_RETURN(const auto frames, TrackingFromBvhFile(path_, trackers));
  std::size_t number = 0;
  Position position{[&] { return absl::StrCat(path_, ": frame ", number); }};
  v1::TrackingFrame message;
  for (const TrackingFrame& frame : frames) {
    position.progress = static_cast<double>(++number) / static_cast<double>(frames.size());
    ToProto(frame, message);
    RETURN_IF_FAILED(visit(message, position));
  }
  return absl::OkStatus();
}

absl::Status TrackingInput::ForEachRecordedFrame(const Visitor& visit) const {
  ASSIGN_OR_RETURN(RecordingReader reader, RecordingReader::Open(path_));
  Position position{[&] { return reader.place(); }};
  for (v1::TrackingFrame frame;;) {
    ASSIGN_OR_RETURN(const bool more, reader.Next(frame));
    if (!more) break;
    position.progress = reader.progress();
    RETURN_IF_FAILED(visit(frame, position));
  }
  for (const std::string& warning : reader.warnings()) Warn(warning);
  return absl::OkStatus();
}

}  // namespace sinew
