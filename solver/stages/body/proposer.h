#ifndef SINEW_SOLVER_STAGES_BODY_PROPOSER_H_
#define SINEW_SOLVER_STAGES_BODY_PROPOSER_H_

#include "solver/stages/body/guess.h"
#include "solver/stages/prior/prior.h"

namespace sinew {

// Mixes the learned prior with the geometric guess, which takes over where the prior knows nothing:
// when it is switched off, and when tracking is lost.
class Proposer {
 public:
  Proposal Propose(const Targets& targets, bool use_prior, const Proportions& proportions);
  void Apply(const Carry& carry, const Proportions& proportions);

 private:
  GeometricGuess guess_;
  Prior prior_;
  float prior_share_ = -1;  // Negative before the first frame.
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_PROPOSER_H_
