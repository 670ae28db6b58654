#include "xr_bridge/sampler/options.h"

#include <algorithm>

namespace sinew::xr {

bool SamplerOptions::AssignTracker(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string_view device = assignment.substr(equals + 1);
  const auto* role = std::ranges::find(kTrackerRoles, assignment.substr(0, equals));
  if (role == kTrackerRoles.end() || device.empty()) return false;

  // A device is worn in one place, so it leaves the role that it had.
  std::ranges::replace(trackers, device, "");
  trackers[role - kTrackerRoles.begin()] = device == "none" ? "" : device;
  return true;
}

bool IsViveRole(std::string_view device) {
  constexpr auto kViveRoles = std::to_array<std::string_view>(
      {"handheld_object", "left_foot", "right_foot", "left_shoulder", "right_shoulder",
       "left_elbow", "right_elbow", "left_knee", "right_knee", "left_wrist", "right_wrist",
       "left_ankle", "right_ankle", "waist", "chest", "camera", "keyboard"});
  return std::ranges::find(kViveRoles, device) != kViveRoles.end();
}

}  // namespace sinew::xr
