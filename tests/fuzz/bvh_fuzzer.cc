// The BVH parser, and the bone map and rig on whatever skeleton it yields.

#include <cmath>

#include "formats/import/capture.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  const auto text = OpenMotionText(ByteSource::Of(bytes), "input");
  if (!text.ok()) return;
  const auto check = [](const TrackingFrame& frame, std::size_t /*frame_count*/) {
    Require(frame.head && std::isfinite(frame.head->pose.position.y), "a capture's head is finite");
    return absl::OkStatus();
  };
  TrackCapture(*text->lines, CaptureTrackers::kHipsAndFeet, check, [](const auto& /*warning*/) {
  }).IgnoreError();
}
