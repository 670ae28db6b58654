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

// What the prior is told of a frame.
struct PriorDevices {
  std::array<PriorDevice, 7> worn;  // The eyes, both hands, hips, chest and both feet.
  // The avatar's T-pose in eye heights: y and z from the eyes of head, neck, spine, hips, shoulder,
  // hip and ankle; x of shoulder and hip; and the lengths of upper arm and forearm.
  std::array<float, 18> build{};
};

PriorDevices DevicesOf(const Targets& targets, const Proportions& proportions);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_PRIOR_DEVICES_H_
