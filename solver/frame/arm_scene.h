#ifndef SINEW_SOLVER_FRAME_ARM_SCENE_H_
#define SINEW_SOLVER_FRAME_ARM_SCENE_H_

#include "sinew/avatar_config.h"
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
  // Whether a hand stays where its device is, so that all else must give way to it. One that has
  // only just been lost still does.
  bool IsTracked(Side side) const {
    return targets.hands[side].weight() == 1 && !orders[side].pinned &&
           !orders[side].follows_item && !settings.move_tracked_hands;
  }

  const Targets& targets;
  const std::array<HandOrders, 2>& orders;
  const Proportions& proportions;
  const EquippedRig& equipped;
  const Avoidance& settings;
  float scale;  // The avatar's size in the world over the rig's.
};

}  // namespace sinew

#endif  // SINEW_SOLVER_FRAME_ARM_SCENE_H_
