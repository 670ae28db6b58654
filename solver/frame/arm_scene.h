#ifndef SINEW_SOLVER_FRAME_ARM_SCENE_H_
#define SINEW_SOLVER_FRAME_ARM_SCENE_H_

#include "sinew/avatar_config.h"
#include "solver/frame/proposal.h"
#include "solver/frame/targets.h"
#include "solver/rig/equipment/equipped_rig.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// What the arms know of a hand beside its target.
struct HandOrders {
  bool pinned = false;
  bool follows_item = false;  // The game says where its item goes.
  float squeeze = 0;
};

// What the arms' stages work from in one frame.
struct ArmScene {
  const Targets& targets;
  const Proposal& proposal;
  const Proportions& proportions;
  const EquippedRig& equipped;
  const Avoidance& settings;
  float scale;  // The avatar's size in the world over the rig's.
};

}  // namespace sinew

#endif  // SINEW_SOLVER_FRAME_ARM_SCENE_H_
