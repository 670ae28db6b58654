#ifndef SINEW_SOLVER_STAGES_BODY_GAIT_TABLE_H_
#define SINEW_SOLVER_STAGES_BODY_GAIT_TABLE_H_

// How people walk and run, as tools/training/gait fitted it to motion capture.

#include <array>

namespace sinew {

using GaitCurve = std::array<float, 16>;

// The right leg's stride, from one lift of its toe to the next. The left leg mirrors it half a
// stride later. Lengths are in leg lengths, angles in radians, and times in
// sqrt(leg length / gravity), which makes the rows fit a walker of any size.
struct GaitRow {
  float pace = 0;     // Speed.
  float cadence = 0;  // Steps, of which a stride has two, in a unit of time.
  float duty = 0;     // The share of the stride for which the toe is planted.
  float lean = 0;     // Of the trunk, forward.
  // Over the swing, both ends included.
  GaitCurve progress{};  // The share of its way over the ground that the toe has gone.
  GaitCurve lift{};
  // Over the stride, which repeats.
  GaitCurve foot_pitch{};   // Toes up.
  GaitCurve pelvis_yaw{};   // Right hip forward.
  GaitCurve pelvis_roll{};  // Right hip up.
};

// The row for a pace, and for travel at an angle to the pelvis whose cosine is `forward`. Outside
// the captured paces it is the nearest row, which `pace` in the result then shows.
GaitRow GaitAt(float pace, float forward);

// `share` runs from 0 to 1.
float AlongSwing(const GaitCurve& curve, float share);
// `phase` is in strides, and not negative.
float AlongStride(const GaitCurve& curve, float phase);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_GAIT_TABLE_H_
