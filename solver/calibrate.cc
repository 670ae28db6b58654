#include "sinew/calibrate.h"

#include <absl/strings/str_format.h>

#include "solver/math/rotation.h"
#include "solver/rig/measured_rig.h"
#include "solver/stages/input/average_adult.h"
#include "solver/stages/input/sources.h"

namespace sinew {
namespace {

// What passes for a T-pose, in metres: loose enough for a person who is trying.
constexpr float kMostSway = 0.06F;  // Of the head; a hand may sway twice as far.
constexpr float kMostHeadTilt = Degrees(25);
constexpr float kShouldersBelowEyes = 0.2F;
constexpr float kShouldersBehindEyes = 0.08F;
constexpr float kLeastHalfSpan = 0.3F;
constexpr float kMostArmSlope = 0.4F;  // A tangent: 22 degrees.
constexpr float kMostUnevenReach = 0.15F;
constexpr float kFloorDoubt = 0.3F;  // A floor that makes the arms this far wrong is itself wrong.
// In eye heights: borders between the places where an adult wears trackers.
constexpr float kFootZoneTop = 0.16F;
constexpr float kKneeZoneTop = 0.46F;
constexpr float kHipsZoneTop = 0.7F;
constexpr float kChestZoneHalfWidth = 0.14F;
constexpr float kBodyZoneRadius = 0.45F;
constexpr float kBodyZoneBottom = -0.1F;
constexpr std::array<const char*, kTrackerCount> kTrackerNames = {
    "hips",      "chest",      "left foot",  "right foot",
    "left knee", "right knee", "left elbow", "right elbow"};

template <typename... Args>
absl::Status Refuse(const absl::FormatSpec<Args...>& reason, const Args&... args) {
  return absl::FailedPreconditionError("cannot calibrate: " + absl::StrFormat(reason, args...));
}

// A device's average pose over the frames that hold it.
struct HeldDevice {
  void Add(const std::optional<Transform>& seen) {
    if (!seen) return;
    ++count;
    if (count > 1) sway = std::max(sway, Length(seen->position - pose.position));
    pose = Blend(pose, *seen, 1 / static_cast<float>(count));
  }

  Transform pose;
  int count = 0;
  float sway = 0;
};

struct HeldTPose {
  bool Seen(const HeldDevice& device) const {
    return device.count > 0 && 2 * device.count >= head.count;
  }

  HeldDevice head;
  std::array<HeldDevice, 2> wrists;
  std::array<HeldDevice, kTrackerCount> trackers;
};

HeldTPose Average(std::span<const TrackingFrame> frames, const AvatarSettings& settings) {
  HeldTPose held;
  for (const TrackingFrame& frame : frames) {
    const Sources sources = ChooseSources(frame, settings.hands);
    held.head.Add(sources.head);
    for (const Side side : kSides) held.wrists[side].Add(sources.wrists[side]);
    for (int i = 0; i < kTrackerCount; ++i) held.trackers[i].Add(sources.trackers[i]);
  }
  return held;
}

absl::Status CheckHead(const HeldDevice& head) {
  if (head.count == 0) return Refuse("the headset is not tracked");
  if (head.sway > kMostSway) {
    return Refuse("the head moved %.0f cm; stand still", 100 * head.sway);
  }
  if (AxisY(head.pose.orientation).y < std::cos(kMostHeadTilt)) {
    return Refuse("the head is tilted; look straight ahead");
  }
  return absl::OkStatus();
}

absl::StatusOr<float> MeasureSpan(const HeldTPose& held) {
  const Transform body_from_tracking =
      Inverse({held.head.pose.position, YawOf(held.head.pose.orientation)});
  std::array<Vec3, 2> wrists{};
  for (const Side side : kSides) {
    const char* name = side == kLeft ? "left" : "right";
    if (!held.Seen(held.wrists[side])) {
      return Refuse("the %s hand is not tracked; bring it into view, or type the wrist span", name);
    }
    if (held.wrists[side].sway > 2 * kMostSway)
      return Refuse("the %s hand moved; hold still", name);
    wrists[side] = body_from_tracking * held.wrists[side].pose.position;
    const float out = side == kLeft ? -wrists[side].x : wrists[side].x;
    const float astray =
        std::hypot(wrists[side].y + kShouldersBelowEyes, wrists[side].z - kShouldersBehindEyes);
    if (out < kLeastHalfSpan || astray > kMostArmSlope * out) {
      return Refuse("the %s arm is not held straight out to the side, at shoulder height", name);
    }
  }
  if (std::abs(wrists[kLeft].x + wrists[kRight].x) > kMostUnevenReach) {
    return Refuse("one arm reaches further than the other; straighten both");
  }
  return Length(wrists[kRight] - wrists[kLeft]);
}

// Where a tracker is worn, from its place in eye heights as the body faces -Z over the origin.
Tracker RoleAt(const Vec3& place) {
  const auto sided = [&](Tracker left) {
    return static_cast<Tracker>(static_cast<int>(left) + (place.x > 0 ? 1 : 0));
  };
  if (place.y < kFootZoneTop) return sided(Tracker::kLeftFoot);
  if (place.y < kKneeZoneTop) return sided(Tracker::kLeftKnee);
  if (place.y < kHipsZoneTop) return Tracker::kHips;
  return std::abs(place.x) > kChestZoneHalfWidth ? sided(Tracker::kLeftElbow) : Tracker::kChest;
}

// The joint that a tracker drives. Limbs are placed sideways by their trackers, since stances and
// arms differ; the rig gives the rest, so that it stands as it should when its wearer does.
Vec3 JointFor(Tracker role, const Vec3& place, const Humanoid& humanoid) {
  constexpr std::array<Bone, kTrackerCount> kJoints = {
      Bone::kHips,      Bone::kUpperChest, Bone::kFootL,    Bone::kFootR,
      Bone::kLowerLegL, Bone::kLowerLegR,  Bone::kForearmL, Bone::kForearmR};
  Vec3 joint = (humanoid.position[kJoints[static_cast<int>(role)]] - Level(humanoid.eyes)) *
               (1 / humanoid.eyes.y);
  if (role >= Tracker::kLeftFoot) joint.x = place.x;
  if (role >= Tracker::kLeftElbow) joint.y = place.y;
  return joint;
}

absl::Status MountTrackers(const HeldTPose& held, const Humanoid& humanoid,
                           Calibration& calibration) {
  const float height = calibration.eye_height.value_or(1);
  const Transform tracking_from_body{
      Level(held.head.pose.position) + kUp * calibration.floor_height,
      YawOf(held.head.pose.orientation)};
  for (int i = 0; i < kTrackerCount; ++i) {
    if (!held.Seen(held.trackers[i])) continue;
    const Transform& tracker = held.trackers[i].pose;
    const Vec3 place = Inverse(tracking_from_body) * tracker.position * (1 / height);
    if (Length(Level(place)) > kBodyZoneRadius || place.y > 1 || place.y < kBodyZoneBottom) {
      return Refuse("the tracker reported as %s is not on the body", kTrackerNames[i]);
    }
    const Tracker role = RoleAt(place);
    std::optional<TrackerMount>& mount = calibration.trackers[static_cast<int>(role)];
    if (mount) {
      return Refuse("two trackers seem to be worn at the %s; stand upright with the feet apart",
                    kTrackerNames[static_cast<int>(role)]);
    }
    mount = {static_cast<Tracker>(i), Inverse(tracker) * tracking_from_body *
                                          Transform{JointFor(role, place, humanoid) * height}};
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Calibration> CalibrateFromTPose(std::span<const TrackingFrame> frames,
                                               const Rig& rig, const AvatarConfig& config,
                                               const TypedSizes& typed) {
  const Calibration as_typed{typed.eye_height, typed.wrist_span, typed.floor_height.value_or(0)};
  if (absl::Status status = Validate({.calibration = as_typed}); !status.ok()) return status;
  const HeldTPose held = Average(frames, config.settings);
  if (absl::Status status = CheckHead(held.head); !status.ok()) return status;
  const absl::StatusOr<float> span = typed.wrist_span ? *typed.wrist_span : MeasureSpan(held);
  if (!span.ok()) return span.status();

  const float eyes = held.head.pose.position.y;
  const float by_span = *span / kSpanPerEyeHeight;
  Calibration calibration{.wrist_span = *span, .floor_height = config.calibration.floor_height};
  if (config.settings.seated) {
    calibration.eye_height = typed.eye_height.value_or(by_span);
    calibration.floor_height = typed.floor_height.value_or(calibration.floor_height);
  } else {
    if (typed.floor_height) {
      calibration.floor_height = *typed.floor_height;
    } else if (typed.eye_height) {
      calibration.floor_height = eyes - *typed.eye_height;
    } else if (std::abs(eyes - calibration.floor_height - by_span) > kFloorDoubt) {
      calibration.floor_height = std::abs(eyes - by_span) > kFloorDoubt ? eyes - by_span : 0;
    }
    calibration.eye_height = typed.eye_height.value_or(eyes - calibration.floor_height);
    absl::Status status = MountTrackers(held, rig.measured().humanoid, calibration);
    if (!status.ok()) return status;
  }
  if (absl::Status status = Validate({.calibration = calibration}); !status.ok()) return status;
  return calibration;
}

}  // namespace sinew
