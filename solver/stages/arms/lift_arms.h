#ifndef SINEW_SOLVER_STAGES_ARMS_LIFT_ARMS_H_
#define SINEW_SOLVER_STAGES_ARMS_LIFT_ARMS_H_

#include "solver/rig/equipment/equipped_rig.h"

namespace sinew {

// For a pose that is given and not solved: swings each arm about its shoulder until it is clear.
void LiftArmsClear(const EquippedRig& equipped, float margin, BodyPose& body);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_LIFT_ARMS_H_
