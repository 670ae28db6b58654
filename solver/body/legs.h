#ifndef SINEW_SOLVER_BODY_LEGS_H_
#define SINEW_SOLVER_BODY_LEGS_H_

#include "solver/body/footing.h"

namespace sinew {

// Poses a leg from the solved pelvis to its foothold or its tracker. A leg that is too short rolls
// its foot over the toe, and then pulls it off its place.
void SolveLeg(Side side, const Foothold& hold, const Vec3& knee_nudge, const Targets& targets,
              const Proportions& rig, BodyPose& body);

}  // namespace sinew

#endif  // SINEW_SOLVER_BODY_LEGS_H_
