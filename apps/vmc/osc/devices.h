#ifndef SINEW_APPS_VMC_OSC_DEVICES_H_
#define SINEW_APPS_VMC_OSC_DEVICES_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sinew/bone.h"
#include "sinew/v1/tracking.pb.h"

namespace sinew::vmc {

// Where a device is worn. A right role follows its left twin.
enum class Role : std::uint8_t {
  kHead,
  kLeftHand,
  kRightHand,
  kHips,
  kChest,
  kLeftFoot,
  kRightFoot,
  kLeftKnee,
  kRightKnee,
  kLeftElbow,
  kRightElbow,
};

inline constexpr std::array<std::string_view, 11> kRoleNames = {
    "head",       "left_hand", "right_hand", "hips",       "chest",      "left_foot",
    "right_foot", "left_knee", "right_knee", "left_elbow", "right_elbow"};

std::optional<Role> RoleFromName(std::string_view name);

// The role's pose in a frame, made if it is absent. A hand's is its aim pose, which is the nearest
// to what SteamVR reports for a controller.
v1::TrackedPose& MutablePoseOf(Role role, v1::TrackingFrame& frame);

// Null if it is not tracked. A hand without an aim pose gives its grip or wrist.
const v1::TrackedPose* PoseOf(Role role, const v1::TrackingFrame& frame);

}  // namespace sinew::vmc

#endif  // SINEW_APPS_VMC_OSC_DEVICES_H_
