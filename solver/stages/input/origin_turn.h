#ifndef SINEW_SOLVER_STAGES_INPUT_ORIGIN_TURN_H_
#define SINEW_SOLVER_STAGES_INPUT_ORIGIN_TURN_H_

#include "solver/frame/targets.h"

namespace sinew {

// Sets `turn_rate` from the origin's places in the last frame and in this one. A turn about a
// point beside the wearer also swings them over the ground, which is added to `locomotion`. A turn
// about a distant point is a vehicle's, whose floor goes along with the feet.
void FollowOriginTurn(const Transform& before, const Transform& after, Targets& targets);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_ORIGIN_TURN_H_
