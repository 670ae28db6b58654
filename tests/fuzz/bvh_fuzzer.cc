// The BVH parser, and the bone map and rig on whatever skeleton it yields.

#include <cmath>

#include "formats/import/capture.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  const auto frames = TrackingFromBvh(bytes, CaptureTrackers::kHipsAndFeet);
  if (!frames.ok()) return;
  for (const TrackingFrame& frame : *frames) {
    Require(frame.head && std::isfinite(frame.head->pose.position.y), "a capture's head is finite");
  }
}
