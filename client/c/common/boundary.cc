#include "client/c/common/boundary.h"

#include <absl/strings/str_cat.h>

#include <span>

#include "base/status_macros.h"
#include "formats/recording/json.h"

namespace sinew::c {
namespace {

constexpr int kHandJoints = 26;

void WriteVector(const sinew_vec3& vector, v1::Vector3& message) {
  message.set_x(vector.x);
  message.set_y(vector.y);
  message.set_z(vector.z);
}

// For a Transform or a TrackedPose.
template <typename Message>
void WriteTransform(const sinew_transform& given, sinew_axes axes, Message& message) {
  const auto [position, turn] = sinew_from_engine(axes, given);
  WriteVector(position, *message.mutable_position());
  v1::Quaternion& orientation = *message.mutable_orientation();
  orientation.set_x(turn.x);
  orientation.set_y(turn.y);
  orientation.set_z(turn.z);
  orientation.set_w(turn.w);
}

template <typename Owner, typename Message>
void WriteIfGiven(const sinew_transform& given, sinew_axes axes, Owner& owner,
                  Message* (Owner::*field)()) {
  const auto [x, y, z, w] = given.orientation;
  if (x != 0 || y != 0 || z != 0 || w != 0) WriteTransform(given, axes, *(owner.*field)());
}

void WriteHand(const sinew_hand_tracking& given, sinew_axes axes, v1::HandTracking& hand) {
  WriteIfGiven(given.wrist, axes, hand, &v1::HandTracking::mutable_wrist);
  WriteIfGiven(given.palm, axes, hand, &v1::HandTracking::mutable_palm);
  WriteIfGiven(given.grip, axes, hand, &v1::HandTracking::mutable_grip);
  WriteIfGiven(given.aim, axes, hand, &v1::HandTracking::mutable_aim);
  for (const sinew_transform& joint : std::span(given.joints, given.joints ? kHandJoints : 0)) {
    WriteTransform(joint, axes, *hand.add_joints());
  }
  if (given.has_buttons != 0) {
    hand.set_trigger(given.trigger);
    hand.set_squeeze(given.squeeze);
  }
}

}  // namespace

std::int32_t Report(const absl::Status& status, sinew_error* error) {
  if (error != nullptr) {
    sinew_error report = {.code = status.raw_code()};
    status.message().copy(report.message, sizeof(report.message) - 1);
    if (error->size < sizeof(report)) return status.raw_code();
    WriteSized(report, *error).IgnoreError();
  }
  return status.raw_code();
}

absl::Status CheckSize(std::uint32_t size) {
  if (size > sizeof(size)) return absl::OkStatus();
  return absl::InvalidArgumentError("a struct's `size` is not set to its sizeof");
}

absl::Status GiveText(const std::string& text, char** target) {
  *target = strdup(text.c_str());
  return *target != nullptr ? absl::OkStatus() : absl::ResourceExhaustedError("out of memory");
}

absl::Status ReadJsonArgument(const char* what, const char* json,
                              google::protobuf::Message& message) {
  const absl::Status read = json != nullptr ? FromJson(json, message) : absl::OkStatus();
  return read.ok() ? read : absl::InvalidArgumentError(absl::StrCat(what, ": ", read.message()));
}

absl::Status CheckAxes(const sinew_axes& axes) {
  // C lets an enum hold any number, and C++ does not.
  std::uint32_t number = 0;
  static_assert(sizeof(axes) == sizeof(number));
  std::memcpy(&number, &axes, sizeof(number));
  if (number <= SINEW_AXES_GODOT) return absl::OkStatus();
  return absl::InvalidArgumentError("`axes` is none of sinew_axes");
}

absl::StatusOr<RigArgument> ReadRigSource(const sinew_rig_source& given) {
  ASSIGN_OR_RETURN(const sinew_rig_source source, ReadSized(&given));
  if ((source.model == nullptr) == (source.skeleton_json == nullptr)) {
    return absl::InvalidArgumentError("a rig needs either `model` or `skeleton_json`");
  }
  RigArgument rig;
  absl::Status status = ReadJsonArgument("overrides_json", source.overrides_json, rig.overrides);
  if (source.model != nullptr) {
    rig.model = {static_cast<const char*>(source.model), source.model_size};
  } else {
    status.Update(ReadJsonArgument("skeleton_json", source.skeleton_json, rig.skeleton.emplace()));
  }
  RETURN_IF_FAILED(status);
  return rig;
}

absl::Status ReadTracking(const sinew_tracking& given, sinew_axes axes, v1::TrackingFrame& frame) {
  using Frame = v1::TrackingFrame;
  ASSIGN_OR_RETURN(const sinew_tracking tracking, ReadSized(&given));
  frame.Clear();
  frame.set_time_ns(tracking.time_ns);
  frame.set_recentre_count(tracking.recentre_count);
  WriteIfGiven(tracking.head, axes, frame, &Frame::mutable_head);
  WriteHand(tracking.left_hand, axes, *frame.mutable_left_hand());
  WriteHand(tracking.right_hand, axes, *frame.mutable_right_hand());
  WriteIfGiven(tracking.hips, axes, frame, &Frame::mutable_hips);
  WriteIfGiven(tracking.chest, axes, frame, &Frame::mutable_chest);
  WriteIfGiven(tracking.left_foot, axes, frame, &Frame::mutable_left_foot);
  WriteIfGiven(tracking.right_foot, axes, frame, &Frame::mutable_right_foot);
  WriteIfGiven(tracking.left_knee, axes, frame, &Frame::mutable_left_knee);
  WriteIfGiven(tracking.right_knee, axes, frame, &Frame::mutable_right_knee);
  WriteIfGiven(tracking.left_elbow, axes, frame, &Frame::mutable_left_elbow);
  WriteIfGiven(tracking.right_elbow, axes, frame, &Frame::mutable_right_elbow);
  WriteIfGiven(tracking.origin, axes, frame, &Frame::mutable_origin);
  absl::Status status;
  if (tracking.game_json != nullptr) {
    status = ReadJsonArgument("game_json", tracking.game_json, *frame.mutable_game());
  }
  if (const auto [x, y, z] = tracking.velocity; x != 0 || y != 0 || z != 0) {
    WriteVector(sinew_from_engine(axes, {tracking.velocity}).position,
                *frame.mutable_game()->mutable_velocity());
  }
  return status;
}

}  // namespace sinew::c
