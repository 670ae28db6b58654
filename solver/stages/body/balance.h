#ifndef SINEW_SOLVER_STAGES_BODY_BALANCE_H_
#define SINEW_SOLVER_STAGES_BODY_BALANCE_H_

#include "solver/frame/proposal.h"
#include "solver/stages/body/feet.h"

namespace sinew {

// Keeps a squatting body's weight over its feet. From head and hands alone a squat looks much like
// sitting, but a sitter's head has gone back from the feet.
class Balance {
 public:
  // Moves `hips`, the point between the hip joints, and the proposed toes toward each other. `feet`
  // are the last frame's.
  void Keep(const Targets& targets, const Feet& feet, const Proportions& proportions, Vec3& hips,
            Proposal& proposal);

 private:
  float unseated_ = 0;  // Falls as the head goes behind the feet, and rises only on standing up.
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_BALANCE_H_
