#ifndef SINEW_SOLVER_FINGERS_HAND_POSE_H_
#define SINEW_SOLVER_FINGERS_HAND_POSE_H_

#include <array>
#include <optional>

#include "sinew/tracking.h"
#include "solver/fingers/hand_shape.h"

namespace sinew {

// How a hand is held, in radians.
struct HandPose {
  bool operator==(const HandPose&) const = default;

  std::array<std::array<float, kJointsPerFinger>, kFingerCount> flexion{};
  std::array<float, kFingerCount> spread{};  // About the back of the hand; not for the thumb.
  Quat thumb_base = kNoRotation;             // Comes before the thumb's flexion.
};

// From relaxed at 0 to a fist at 1. The trigger curls the index finger.
HandPose CurledHand(const HandShape& hand, float trigger, float squeeze);

// The angles of a tracked hand, which fit any rig. None if a joint is not a pose.
std::optional<HandPose> TrackedHand(Side side, const HandShape& hand, const HandJoints& joints);

// Closes each finger from base to tip until it touches. The surfaces are from the wrist, with the
// axes of the T-pose, and planes have unit normals.
HandPose GraspingHand(const HandShape& hand, const Grasp& grasp);

}  // namespace sinew

#endif  // SINEW_SOLVER_FINGERS_HAND_POSE_H_
