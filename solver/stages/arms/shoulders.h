#ifndef SINEW_SOLVER_STAGES_ARMS_SHOULDERS_H_
#define SINEW_SOLVER_STAGES_ARMS_SHOULDERS_H_

#include "solver/frame/two_bone.h"

namespace sinew {

// A turn of a clavicle that takes the place of the usual one for its reach, as far as it is
// trusted.
struct ProposedClavicle {
  Vec3 turn{0};  // A rotation vector in the chest's axes.
  float trust = 0;
};

// Turns the clavicle to follow a reach to `wrist`, and places the upper arm's joint. `push` moves
// that joint, in the chest's axes, as far as the reach allows.
void SolveShoulder(Side side, const Vec3& wrist, const Vec3& push, const Proportions& proportions,
                   BodyPose& body, const ProposedClavicle& proposed = {});

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_SHOULDERS_H_
