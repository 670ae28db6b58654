#ifndef SINEW_TRACKING_H_
#define SINEW_TRACKING_H_

#include <array>
#include <cstdint>
#include <optional>
#include <variant>

#include "sinew/bone.h"
#include "sinew/geometry.h"

namespace sinew {

// A device's pose in the tracking space. One that is not finite, or whose orientation is not near
// unit length, counts as absent.
struct TrackedPose {
  Transform pose;
  bool inferred = false;  // The runtime called it valid but not tracked: a guess or a last value.
  std::optional<Vec3> linear_velocity;   // Metres a second, in the tracking space.
  std::optional<Vec3> angular_velocity;  // Radians a second, in the tracking space.
};

// The joints of XR_EXT_hand_tracking, in its order: palm, wrist, thumb (4), four fingers (5 each).
inline constexpr int kHandJointCount = 26;
using HandJoints = std::array<Transform, kHandJointCount>;

// Every pose has OpenXR's axes for its kind.
struct HandTracking {
  std::optional<TrackedPose> wrist;
  std::optional<TrackedPose> palm;  // The palm joint of hand tracking.
  std::optional<TrackedPose> grip;
  std::optional<TrackedPose> aim;
  std::optional<HandJoints> joints;
  std::optional<float> trigger;  // 0 to 1.
  std::optional<float> squeeze;  // 0 to 1.
};

// Where a body tracker is worn.
enum class Tracker : std::uint8_t {
  kHips,
  kChest,
  kLeftFoot,
  kRightFoot,
  kLeftKnee,
  kRightKnee,
  kLeftElbow,
  kRightElbow,
};
inline constexpr int kTrackerCount = 8;

// The ground under a foot, in the world.
struct Ground {
  float height = 0;
  Vec3 normal{0, 1, 0};
};

// The game's own animation for a frame, and how much of the solve is laid over it.
struct BasePose {
  // Normalised: each bone's turn from the T-pose facing -Z, relative to its parent.
  PerBone<Quat> rotations = PerBone<Quat>::Filled(kNoRotation);
  Vec3 hips_offset{0};  // From the hips' place in the T-pose, in the rig's metres.
  // 0 returns the animation unchanged; 1 is the solve alone.
  float trunk_weight = 1;
  float head_weight = 1;
  std::array<float, 2> arm_weights{1, 1};
  std::array<float, 2> leg_weights{1, 1};
  std::array<float, 2> finger_weights{1, 1};
};

// Everything behind a plane is solid.
struct Plane {
  Vec3 point{0};
  Vec3 normal{0, 1, 0};
};

inline constexpr int kMaxGraspSurfaces = 4;

// How the game wants one hand to close.
struct Grasp {
  // In the world. If there are any, the fingers close on them in place of the held handle.
  std::array<std::variant<std::monostate, Capsule, Plane>, kMaxGraspSurfaces> surfaces;
  float fingers = 1;  // 0 is open; 1 closes until contact or the joints' limits.
  float thumb = 1;
};

// What a game knows and a headset does not. A frame's value wins over the avatar's, field by field.
struct GameState {
  std::optional<Transform> origin;  // World from tracking space.
  std::optional<Vec3> velocity;     // Of stick locomotion, in the world, in metres a second.
  std::array<std::optional<Ground>, 2> ground;
  std::array<std::optional<Transform>, 2> hand_pins;   // World from wrist, with the wrist's axes.
  std::array<std::optional<Transform>, 2> item_goals;  // World from the item in that hand.
  std::array<std::optional<Grasp>, 2> grasps;
  std::optional<BasePose> base_pose;
  std::optional<Quat> gaze;  // Head from eyes.
};

struct TrackingFrame {
  std::optional<TrackedPose>& tracker(Tracker role) { return trackers[static_cast<int>(role)]; }
  const std::optional<TrackedPose>& tracker(Tracker role) const {
    return trackers[static_cast<int>(role)];
  }

  std::int64_t time_ns = 0;         // The publisher's monotonic target time.
  std::optional<TrackedPose> head;  // OpenXR's view pose, midway between the eyes.
  std::array<HandTracking, 2> hands;
  std::array<std::optional<TrackedPose>, kTrackerCount> trackers;
  // Changes when the runtime recentres: the jump in the poses is then not motion of the body.
  std::uint32_t recentre_count = 0;
  GameState game;
};

}  // namespace sinew

#endif  // SINEW_TRACKING_H_
