#ifndef SINEW_SOLVER_STAGES_PRIOR_PRIOR_H_
#define SINEW_SOLVER_STAGES_PRIOR_PRIOR_H_

#include "solver/frame/proposal.h"
#include "solver/stages/prior/features.h"
#include "solver/stages/prior/network.h"

namespace sinew {

// Proposes the untracked parts of the body with a small network trained on motion capture.
class Prior {
 public:
  Prior() = default;
  explicit Prior(const DenseKernels& kernels) : network_(kernels) {}

  Proposal Propose(const PriorDevices& devices, float seconds);

  // `carry` is in eye heights.
  void Apply(const Carry& carry) { extractor_.Apply(carry); }

 private:
  FeatureExtractor extractor_;
  Network network_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_PRIOR_PRIOR_H_
