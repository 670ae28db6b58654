#ifndef SINEW_SOLVER_STAGES_ARMS_HEAD_LEAN_H_
#define SINEW_SOLVER_STAGES_ARMS_HEAD_LEAN_H_

#include "solver/frame/arm_scene.h"
#include "solver/frame/hand_claim.h"

namespace sinew {

// Leans the head from under a raised arm, as far as the settings allow, and eases it back.
class HeadLean {
 public:
  // Writes neck and head. The trunk must be solved.
  void Solve(const ArmScene& scene, const HandClaims& hands, BodyPose& body);

 private:
  float lean_ = 0;  // Radians, to the left.
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_HEAD_LEAN_H_
