#ifndef SINEW_SOLVER_STAGES_PRIOR_NETWORK_H_
#define SINEW_SOLVER_STAGES_PRIOR_NETWORK_H_

// The prior's network, as tools/training/network.py defines it.

#include <array>

#include "solver/stages/prior/dense.h"

namespace sinew {

inline constexpr int kFeatureCount = 112;
using Features = std::array<float, kFeatureCount>;
using NetworkOutputs = std::array<float, 44>;

class Network {
 public:
  static constexpr int kBlocks = 2;
  static constexpr int kMemoriesPerBlock = 64;

  // Unpacks the shared weights, so that no frame has to.
  Network();
  explicit Network(const DenseKernels& kernels);

  // `seconds` have passed since the last call. The first call fills the memories at once.
  const NetworkOutputs& Step(const Features& features, float seconds);

 private:
  DenseKernels kernels_;
  std::array<std::array<float, kMemoriesPerBlock>, kBlocks> memory_{};
  NetworkOutputs outputs_{};
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_PRIOR_NETWORK_H_
