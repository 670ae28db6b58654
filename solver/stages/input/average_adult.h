#ifndef SINEW_SOLVER_STAGES_INPUT_AVERAGE_ADULT_H_
#define SINEW_SOLVER_STAGES_INPUT_AVERAGE_ADULT_H_

// What is assumed of a wearer of whom nothing is known.

#include "sinew/geometry.h"

namespace sinew {

inline constexpr float kAssumedEyeHeight = 1.62F;        // Metres.
inline constexpr Vec3 kNeckFromEyes{0, -0.075F, 0.08F};  // Metres, to the head's pivot.
inline constexpr float kHalfStance = 0.09F;        // Metres from the midline to a thigh's joint.
inline constexpr float kSpanPerEyeHeight = 0.87F;  // From wrist to wrist.

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_AVERAGE_ADULT_H_
