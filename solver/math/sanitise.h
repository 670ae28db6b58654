#ifndef SINEW_SOLVER_MATH_SANITISE_H_
#define SINEW_SOLVER_MATH_SANITISE_H_

#include <optional>

#include "solver/math/rotation.h"

namespace sinew {

inline constexpr float kFarthestPose = 1e6F;  // Metres; floats are coarser than a hand beyond it.

// `pose` with its orientation normalised, unless it is not finite, not near unit length or
// absurdly far away.
inline std::optional<Transform> Sanitise(const Transform& pose) {
  const float length2 = glm::dot(pose.orientation, pose.orientation);
  const bool usable = length2 > 0.8F && length2 < 1.25F &&
                      glm::dot(pose.position, pose.position) < Square(kFarthestPose);
  if (!usable) return std::nullopt;
  return Transform{pose.position, Unit(pose.orientation)};
}

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_SANITISE_H_
