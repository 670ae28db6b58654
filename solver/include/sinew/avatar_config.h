#ifndef SINEW_AVATAR_CONFIG_H_
#define SINEW_AVATAR_CONFIG_H_

#include <absl/status/status.h>

#include <array>
#include <cstdint>
#include <optional>

#include "sinew/calibration.h"
#include "sinew/equipment.h"
#include "sinew/geometry.h"
#include "sinew/tracking.h"

namespace sinew {

enum class ControllerPose : std::uint8_t { kGrip, kAim };

struct HandSettings {
  bool disabled = false;
  ControllerPose controller_pose = ControllerPose::kGrip;  // The other one is the fallback.
  std::optional<Transform> grip_from_wrist;                // The default suits an Index controller.
  std::optional<Transform> aim_from_wrist;
};

// A One Euro filter on every tracked pose.
struct Smoothing {
  float min_cutoff_hz = 2;   // Lower is steadier at rest.
  float position_beta = 20;  // Hertz added for each metre a second: higher lags less.
  float rotation_beta = 4;   // Hertz added for each radian a second.
};

// What gives way when the avatar's arms are not as long as its wearer's.
enum class ArmLengthPolicy : std::uint8_t {
  kExactHands,  // The wrists go to the tracked points; a gap at full reach is reported.
  kMatchReach,  // Reach is scaled about the shoulder, so straight arms match straight arms.
};

// How arms and held items are kept out of the body. Lengths are in the rig's metres.
struct Avoidance {
  bool disabled = false;
  float margin = 0.01F;
  float max_head_lean = 0.2618F;   // Radians.
  bool lean_tracked_head = false;  // Whether the head may lean aside even while it is tracked.
  float max_hand_shift = 0.5F;     // The furthest that a hand is ever moved from its target.
  // Treats a tracked hand as one that is not: it is pushed aside, and turned for its item.
  bool move_tracked_hands = false;
};

struct AvatarSettings {
  std::optional<float> scale;  // Times the rig's size in metres; without it, fitted to the user.
  std::array<HandSettings, 2> hands;
  std::optional<Smoothing> smoothing;
  bool disable_prior = false;  // Solve by geometry alone.
  bool seated = false;         // Show a standing avatar for a seated user.
  ArmLengthPolicy arm_length_policy = ArmLengthPolicy::kExactHands;
  Avoidance avoidance;
};

// Everything about an avatar that is set and stored, apart from its rig.
struct AvatarConfig {
  AvatarSettings settings;
  Calibration calibration;
  Equipment equipment;
  GameState game;  // For a game that does not own the publisher.
};

// Names the first value that is not finite or out of range.
absl::Status Validate(const AvatarConfig& config);

}  // namespace sinew

#endif  // SINEW_AVATAR_CONFIG_H_
