#include "sinew/convert_tracking.h"

#include <algorithm>
#include <cmath>

#include "sinew/avatar_config.h"
#include "sinew/convert_geometry.h"

namespace sinew {
namespace {

constexpr int kMaxExpressions = 256;
constexpr std::size_t kMaxExpressionNameBytes = 64;

template <typename Message>
auto ReadIf(bool present, const Message& message) -> std::optional<decltype(FromProto(message))> {
  if (!present) return std::nullopt;
  return FromProto(message);
}

std::optional<TrackedPose> ReadTracked(const v1::TrackedPose& message) {
  if (!message.has_orientation()) return std::nullopt;
  return TrackedPose{
      .pose = {FromProto(message.position()), FromProto(message.orientation())},
      .inferred = message.inferred(),
      .linear_velocity = ReadIf(message.has_linear_velocity(), message.linear_velocity()),
      .angular_velocity = ReadIf(message.has_angular_velocity(), message.angular_velocity())};
}

void ReadHand(const v1::HandTracking& message, HandTracking& hand) {
  hand.wrist = ReadTracked(message.wrist());
  hand.palm = ReadTracked(message.palm());
  hand.grip = ReadTracked(message.grip());
  hand.aim = ReadTracked(message.aim());
  hand.joints.reset();
  if (message.joints_size() == kHandJointCount) {
    HandJoints& joints = hand.joints.emplace();
    for (int i = 0; i < kHandJointCount; ++i) {
      joints[i] = {FromProto(message.joints(i).position()),
                   FromProto(message.joints(i).orientation())};
    }
  }
  hand.trigger = message.has_trigger() ? std::optional(message.trigger()) : std::nullopt;
  hand.squeeze = message.has_squeeze() ? std::optional(message.squeeze()) : std::nullopt;
}

std::optional<Ground> ReadGround(bool present, const v1::Ground& message) {
  if (!present) return std::nullopt;
  Ground ground{.height = message.height()};
  if (message.has_normal()) ground.normal = FromProto(message.normal());
  return ground;
}

bool ReadBasePose(const v1::BasePose& message, BasePose& base) {
  const auto& values = message.rotations();
  if (!values.empty() && values.size() != 4 * kBoneCount) return false;
  for (int i = 0; i < values.size(); i += 4) {
    base.rotations.values[i / 4] = Quat(values[i + 3], values[i], values[i + 1], values[i + 2]);
  }
  base.hips_offset = FromProto(message.hips_offset());
  const auto weight = [](bool present, float value) { return present ? value : 1.0F; };
  base.trunk_weight = weight(message.has_trunk_weight(), message.trunk_weight());
  base.head_weight = weight(message.has_head_weight(), message.head_weight());
  base.arm_weights = {weight(message.has_left_arm_weight(), message.left_arm_weight()),
                      weight(message.has_right_arm_weight(), message.right_arm_weight())};
  base.leg_weights = {weight(message.has_left_leg_weight(), message.left_leg_weight()),
                      weight(message.has_right_leg_weight(), message.right_leg_weight())};
  base.finger_weights = {
      weight(message.has_left_fingers_weight(), message.left_fingers_weight()),
      weight(message.has_right_fingers_weight(), message.right_fingers_weight())};
  return true;
}

bool ReadGrasp(bool present, const v1::Grasp& message, std::optional<Grasp>& result) {
  result.reset();
  if (!present) return true;
  if (message.surfaces_size() > kMaxGraspSurfaces) return false;
  Grasp& grasp = result.emplace();
  if (message.has_fingers()) grasp.fingers = message.fingers();
  if (message.has_thumb()) grasp.thumb = message.thumb();
  for (int i = 0; i < message.surfaces_size(); ++i) {
    const v1::GraspSurface& surface = message.surfaces(i);
    if (surface.has_capsule()) grasp.surfaces[i] = FromProto(surface.capsule());
    if (!surface.has_plane()) continue;
    const Transform plane = FromProto(surface.plane());
    grasp.surfaces[i] = Plane{plane.position, plane.orientation * Vec3(0, 1, 0)};
  }
  return true;
}

bool ExpressionsAreSound(const v1::GameState& message) {
  return message.expressions_size() <= kMaxExpressions &&
         std::ranges::all_of(message.expressions(), [](const v1::Expression& expression) {
           return std::isfinite(expression.weight()) &&
                  expression.name().size() <= kMaxExpressionNameBytes;
         });
}

bool HoldsNumbers(const Vec3& vector) { return std::isfinite(vector.x + vector.y + vector.z); }

bool HoldsNumbers(const Transform& transform) {
  return HoldsNumbers(transform.position) &&
         std::isfinite(glm::dot(transform.orientation, transform.orientation));
}

// `field` makes the message, so that what is not tracked stays absent.
template <typename Field>
void WriteTracked(const std::optional<TrackedPose>& tracked, const Field& field) {
  if (!tracked || !HoldsNumbers(tracked->pose)) return;
  v1::TrackedPose& message = *field();
  ToProto(tracked->pose.position, *message.mutable_position());
  ToProto(tracked->pose.orientation, *message.mutable_orientation());
  message.set_inferred(tracked->inferred);
  if (tracked->linear_velocity && HoldsNumbers(*tracked->linear_velocity)) {
    ToProto(*tracked->linear_velocity, *message.mutable_linear_velocity());
  }
  if (tracked->angular_velocity && HoldsNumbers(*tracked->angular_velocity)) {
    ToProto(*tracked->angular_velocity, *message.mutable_angular_velocity());
  }
}

template <typename Field>
void WriteHand(const HandTracking& hand, const Field& field) {
  WriteTracked(hand.wrist, [&] { return field()->mutable_wrist(); });
  WriteTracked(hand.palm, [&] { return field()->mutable_palm(); });
  WriteTracked(hand.grip, [&] { return field()->mutable_grip(); });
  WriteTracked(hand.aim, [&] { return field()->mutable_aim(); });
  const auto sound = [](const Transform& joint) { return HoldsNumbers(joint); };
  if (hand.joints && std::ranges::all_of(*hand.joints, sound)) {
    for (const Transform& joint : *hand.joints) ToProto(joint, *field()->add_joints());
  }
  if (hand.trigger && std::isfinite(*hand.trigger)) field()->set_trigger(*hand.trigger);
  if (hand.squeeze && std::isfinite(*hand.squeeze)) field()->set_squeeze(*hand.squeeze);
}

}  // namespace

bool FromProto(const v1::GameState& message, GameState& game) {
  game.origin.reset();
  game.velocity = ReadIf(message.has_velocity(), message.velocity());
  game.ground = {ReadGround(message.has_left_ground(), message.left_ground()),
                 ReadGround(message.has_right_ground(), message.right_ground())};
  game.hand_pins = {ReadIf(message.has_left_hand_pin(), message.left_hand_pin()),
                    ReadIf(message.has_right_hand_pin(), message.right_hand_pin())};
  game.item_goals = {ReadIf(message.has_left_item_goal(), message.left_item_goal()),
                     ReadIf(message.has_right_item_goal(), message.right_item_goal())};
  game.gaze = ReadIf(message.has_gaze(), message.gaze());
  game.base_pose.reset();
  if (message.has_base_pose() && !ReadBasePose(message.base_pose(), game.base_pose.emplace())) {
    return false;
  }
  return ReadGrasp(message.has_left_grasp(), message.left_grasp(), game.grasps[kLeft]) &&
         ReadGrasp(message.has_right_grasp(), message.right_grasp(), game.grasps[kRight]) &&
         ExpressionsAreSound(message);
}

bool FromProto(const v1::TrackingFrame& message, TrackingFrame& frame) {
  frame.time_ns = message.time_ns();
  frame.head = ReadTracked(message.head());
  ReadHand(message.left_hand(), frame.hands[kLeft]);
  ReadHand(message.right_hand(), frame.hands[kRight]);
  frame.trackers = {ReadTracked(message.hips()),       ReadTracked(message.chest()),
                    ReadTracked(message.left_foot()),  ReadTracked(message.right_foot()),
                    ReadTracked(message.left_knee()),  ReadTracked(message.right_knee()),
                    ReadTracked(message.left_elbow()), ReadTracked(message.right_elbow())};
  frame.recentre_count = message.recentre_count();
  const bool sound = FromProto(message.game(), frame.game);
  frame.game.origin = ReadIf(message.has_origin(), message.origin());
  return sound;
}

bool IsSound(const v1::TrackingFrame& message) {
  TrackingFrame frame;
  if (!FromProto(message, frame) || message.has_head() != frame.head.has_value()) return false;
  AvatarConfig config;
  config.game = frame.game;
  if (!Validate(config).ok()) return false;
  // The solver holds a device's pose to the same bounds as an origin.
  if (frame.head) config.game.origin = frame.head->pose;
  return Validate(config).ok();
}

void ToProto(const TrackingFrame& frame, v1::TrackingFrame& message) {
  message.Clear();
  message.set_time_ns(frame.time_ns);
  WriteTracked(frame.head, [&] { return message.mutable_head(); });
  WriteHand(frame.hands[kLeft], [&] { return message.mutable_left_hand(); });
  WriteHand(frame.hands[kRight], [&] { return message.mutable_right_hand(); });
  WriteTracked(frame.tracker(Tracker::kHips), [&] { return message.mutable_hips(); });
  WriteTracked(frame.tracker(Tracker::kChest), [&] { return message.mutable_chest(); });
  WriteTracked(frame.tracker(Tracker::kLeftFoot), [&] { return message.mutable_left_foot(); });
  WriteTracked(frame.tracker(Tracker::kRightFoot), [&] { return message.mutable_right_foot(); });
  WriteTracked(frame.tracker(Tracker::kLeftKnee), [&] { return message.mutable_left_knee(); });
  WriteTracked(frame.tracker(Tracker::kRightKnee), [&] { return message.mutable_right_knee(); });
  WriteTracked(frame.tracker(Tracker::kLeftElbow), [&] { return message.mutable_left_elbow(); });
  WriteTracked(frame.tracker(Tracker::kRightElbow), [&] { return message.mutable_right_elbow(); });
  message.set_recentre_count(frame.recentre_count);
  if (frame.game.origin && HoldsNumbers(*frame.game.origin)) {
    ToProto(*frame.game.origin, *message.mutable_origin());
  }
}

}  // namespace sinew
