#ifndef SINEW_SOLVER_STAGES_INPUT_SMOOTHING_H_
#define SINEW_SOLVER_STAGES_INPUT_SMOOTHING_H_

#include <array>

#include "sinew/avatar_config.h"
#include "solver/stages/input/sources.h"

namespace sinew {

// The One Euro filter (Casiez, Roussel and Vogel, CHI 2012): a low-pass whose cut-off rises with
// speed, so that it steadies a still device and hardly delays a quick one.
class Smoother {
 public:
  void Filter(const Smoothing& settings, float seconds, Sources& sources);

 private:
  struct Device {
    void Filter(const Smoothing& settings, float seconds, std::optional<Transform>& pose);

    std::optional<Transform> smoothed;
    Transform raw;
    Vec3 velocity{0};
    Vec3 spin{0};
  };

  Device head_;
  std::array<Device, 2> wrists_;
  std::array<HandSource, 2> hand_sources_{};
  std::array<Device, kTrackerCount> trackers_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_SMOOTHING_H_
