#ifndef SINEW_POSE_H_
#define SINEW_POSE_H_

#include <array>
#include <cstdint>
#include <vector>

#include "sinew/bone.h"
#include "sinew/geometry.h"

namespace sinew {

enum class HandSource : std::uint8_t { kNone, kWrist, kPalm, kGrip, kAim, kPin, kItem };

struct HandReport {
  HandSource source = HandSource::kNone;
  Transform wrist;        // Where the hand went: world from wrist, with OpenXR's wrist axes.
  float miss = 0;         // Metres from there to where it was asked to be.
  float penetration = 0;  // Metres by which the arm or its item is still inside the body.
};

// One solved frame. The caller owns it; reusing it keeps solving free of allocation.
struct Pose {
  std::int64_t time_ns = 0;
  // The file's scene goes into the world as root * (scale * point).
  Transform root;
  float scale = 1;
  std::vector<Quat> rotations;     // The local rotation of each joint of Rig::joints().
  std::vector<Vec3> translations;  // Local, in file units, for each joint that `translates`.

  // The same pose for any rig: each bone's turn from the T-pose facing -Z, relative to its parent.
  // The hips' turn and position are in the world.
  PerBone<Quat> normalised = PerBone<Quat>::Filled(kNoRotation);
  Vec3 hips_position{0};
  float body_scale = 1;  // The avatar's size in the world over the rig's size in metres.

  bool tracking_lost = false;
  std::uint32_t discontinuities = 0;  // Never interpolate between poses that differ in this.
  std::array<HandReport, 2> hands;
  std::vector<Transform> items;  // World from item, for each of the equipment's items.
};

}  // namespace sinew

#endif  // SINEW_POSE_H_
