#ifndef SINEW_SOLVER_STAGES_INPUT_USER_SIZE_H_
#define SINEW_SOLVER_STAGES_INPUT_USER_SIZE_H_

#include <array>

#include "sinew/geometry.h"

namespace sinew {

// An average adult, for a wearer of whom nothing is known.
inline constexpr float kAssumedEyeHeight = 1.62F;        // Metres.
inline constexpr Vec3 kNeckFromEyes{0, -0.075F, 0.08F};  // Metres, to the head's pivot.
inline constexpr float kSpanPerEyeHeight = 0.87F;        // From wrist to wrist.

// Learns how high a wearer's eyes usually are from the highest that they have lately stayed.
class EyeHeightEstimator {
 public:
  // `head` is over a floor at y = 0. `unbent` is the height that trackers show, or 0.
  void Observe(const Transform& head, float unbent, float seconds);

  // The first plausible height at once; later corrections come too slowly to be seen as a jump.
  float eye_height() const { return estimate_; }

 private:
  void Remember(float height, float seconds);

  bool started_ = false;
  float estimate_ = kAssumedEyeHeight;
  float goal_ = kAssumedEyeHeight;
  float steady_height_ = 0;  // A slow average, which a jump leaves behind.
  float steady_seconds_ = 0;
  std::array<float, 2> highest_{};  // In the current period, and in the one before.
  float period_seconds_ = 0;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_USER_SIZE_H_
