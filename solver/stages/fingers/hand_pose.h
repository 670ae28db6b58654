#ifndef SINEW_SOLVER_STAGES_FINGERS_HAND_POSE_H_
#define SINEW_SOLVER_STAGES_FINGERS_HAND_POSE_H_

#include <array>
#include <optional>

#include "sinew/tracking.h"
#include "solver/rig/shape/curled_hand.h"

namespace sinew {

// The angles of a tracked hand, which fit any rig. None if a joint is not a pose.
std::optional<HandPose> TrackedHand(Side side, const HandShape& hand, const HandJoints& joints);

// Closes each finger from base to tip until it touches. The surfaces are from the wrist, with the
// axes of the T-pose, and planes have unit normals.
HandPose GraspingHand(const HandShape& hand, const Grasp& grasp);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_FINGERS_HAND_POSE_H_
