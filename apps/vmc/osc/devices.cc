#include "apps/vmc/osc/devices.h"

#include <algorithm>

namespace sinew::vmc {
namespace {

// A role's name is that of its field.
const google::protobuf::FieldDescriptor* FieldOf(Role role) {
  return v1::TrackingFrame::descriptor()->FindFieldByName(
      std::string(kRoleNames[static_cast<std::size_t>(role)]));
}

}  // namespace

std::optional<Role> RoleFromName(std::string_view name) {
  const auto* found = std::ranges::find(kRoleNames, name);
  if (found == kRoleNames.end()) return std::nullopt;
  return static_cast<Role>(found - kRoleNames.begin());
}

v1::TrackedPose& MutablePoseOf(Role role, v1::TrackingFrame& frame) {
  if (role == Role::kLeftHand) return *frame.mutable_left_hand()->mutable_aim();
  if (role == Role::kRightHand) return *frame.mutable_right_hand()->mutable_aim();
  return dynamic_cast<v1::TrackedPose&>(
      *v1::TrackingFrame::GetReflection()->MutableMessage(&frame, FieldOf(role)));
}

const v1::TrackedPose* PoseOf(Role role, const v1::TrackingFrame& frame) {
  if (role == Role::kLeftHand || role == Role::kRightHand) {
    const v1::HandTracking& hand = role == Role::kLeftHand ? frame.left_hand() : frame.right_hand();
    if (hand.has_aim()) return &hand.aim();
    if (hand.has_grip()) return &hand.grip();
    return hand.has_wrist() ? &hand.wrist() : nullptr;
  }
  const google::protobuf::Reflection& fields = *v1::TrackingFrame::GetReflection();
  if (!fields.HasField(frame, FieldOf(role))) return nullptr;
  return dynamic_cast<const v1::TrackedPose*>(&fields.GetMessage(frame, FieldOf(role)));
}

}  // namespace sinew::vmc
