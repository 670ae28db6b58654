#ifndef SINEW_SOLVER_STAGES_PRIOR_DEVICES_H_
#define SINEW_SOLVER_STAGES_PRIOR_DEVICES_H_

#include <array>

#include "solver/frame/targets.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

struct PriorDevice {
  Transform pose;  // In standing eye heights over the floor, and turned from the T-pose.
  float weight = 0;
};
// The eyes, both hands, hips, chest and both feet.
using PriorDevices = std::array<PriorDevice, 7>;

PriorDevices DevicesOf(const Targets& targets, const Proportions& proportions);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_PRIOR_DEVICES_H_
