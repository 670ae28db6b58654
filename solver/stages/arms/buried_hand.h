#ifndef SINEW_SOLVER_STAGES_ARMS_BURIED_HAND_H_
#define SINEW_SOLVER_STAGES_ARMS_BURIED_HAND_H_

#include "solver/frame/arm_scene.h"
#include "solver/stages/arms/obstacles.h"

namespace sinew {

// Brings a tracked hand out to the skin of an avatar that is bulkier than its wearer. A hand that
// is deeper than the bulk explains shows a wrong estimate of the body, and stays on its device.
class BuriedHand {
 public:
  // Returns how far to move `hand`. The trunk and legs must be final.
  Vec3 Shift(Side side, const Transform& hand, const ArmScene& scene, const Obstacles& obstacles,
             const BodyPose& body);

 private:
  Vec3 shift_{0};  // In the chest's axes.
  Inertia inertia_;
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_BURIED_HAND_H_
