#ifndef SINEW_SOLVER_MATH_INERTIA_H_
#define SINEW_SOLVER_MATH_INERTIA_H_

#include "solver/math/rotation.h"

namespace sinew {

// Lets a guessed quantity follow its goal as a limb with mass would: it keeps up with smooth motion
// exactly, and turns a jump into a move that speeds up, then brakes in time.
struct Inertia {
  // Returns how far to move toward a goal that is `error` away. Limits are per second.
  Vec3 Step(const Vec3& error, float seconds, float top_speed, float acceleration) {
    if (seconds < 1e-5F) return Vec3(0);
    const float stoppable = std::sqrt(1.5F * acceleration * Length(error));
    const Vec3 wanted = NoLongerThan(error * (1 / seconds), std::min(top_speed, stoppable));
    velocity += NoLongerThan(wanted - velocity, acceleration * seconds);
    return velocity * seconds;
  }

  Vec3 velocity{0};
};

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_INERTIA_H_
