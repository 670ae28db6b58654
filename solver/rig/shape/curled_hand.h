#ifndef SINEW_SOLVER_RIG_SHAPE_CURLED_HAND_H_
#define SINEW_SOLVER_RIG_SHAPE_CURLED_HAND_H_

#include "solver/rig/shape/hand_shape.h"

namespace sinew {

// How a hand is held, in radians.
struct HandPose {
  bool operator==(const HandPose&) const = default;

  std::array<std::array<float, kJointsPerFinger>, kFingerCount> flexion{};
  std::array<float, kFingerCount> spread{};  // About the back of the hand; not for the thumb.
  Quat thumb_base = kNoRotation;             // Comes before the thumb's flexion.
};

// From relaxed at 0 to a fist at 1. The trigger curls the index finger.
HandPose CurledHand(const HandShape& hand, float trigger, float squeeze);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_SHAPE_CURLED_HAND_H_
