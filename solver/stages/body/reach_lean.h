#ifndef SINEW_SOLVER_STAGES_BODY_REACH_LEAN_H_
#define SINEW_SOLVER_STAGES_BODY_REACH_LEAN_H_

#include "solver/frame/hand_claim.h"
#include "solver/frame/targets.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// Turns neck and chest toward hands that are out of reach. It leaves positions stale.
void LeanIntoReach(const Targets& targets, const HandClaims& hands, const Proportions& proportions,
                   BodyPose& body);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_REACH_LEAN_H_
