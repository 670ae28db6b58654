#ifndef SINEW_SOLVER_STAGES_ARMS_SHOULDERS_H_
#define SINEW_SOLVER_STAGES_ARMS_SHOULDERS_H_

#include "solver/math/rotation.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// How much nearer to its hand a shoulder should come. Near full reach an elbow moves without bound
// for a small move of the hand, so the shoulder gives before the arm is quite straight.
inline float ReachStrain(float distance, const Limb& arm) {
  return distance - SoftLimit(distance, 0.935F * arm.length(), 0.99F * arm.length());
}

// Turns the clavicle to follow a reach to `wrist`, and places the upper arm's joint.
void SolveShoulder(Side side, const Vec3& wrist, const Proportions& proportions, BodyPose& body);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_SHOULDERS_H_
