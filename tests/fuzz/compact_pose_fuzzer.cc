#include <algorithm>
#include <cmath>

#include "sinew/compact_pose.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  v1::PoseFrame frame;
  if (!DecodeCompactPose(bytes, frame).ok()) return;
  const auto is_finite = [](float number) { return std::isfinite(number); };
  Require(std::isfinite(frame.scale()) && std::ranges::all_of(frame.rotations(), is_finite) &&
              std::ranges::all_of(frame.translations(), is_finite),
          "a decoded pose is finite");
}
