#ifndef SINEW_SOLVER_RIG_SHAPE_HAND_SHAPE_H_
#define SINEW_SOLVER_RIG_SHAPE_HAND_SHAPE_H_

#include <array>

#include "solver/rig/humanoid/humanoid.h"
#include "solver/rig/shape/skin.h"

namespace sinew {

// Places and directions are from the wrist, in the T-pose.
struct FingerShape {
  std::array<Vec3, kJointsPerFinger + 1> joints{};  // The last is the centre of the rounded tip.
  std::array<float, kJointsPerFinger> limits{};     // Of flexion; 0 where the rig cannot bend.
  Vec3 hinge{0};                                    // A positive turn about it flexes.
  float radius = 0;
};

struct HandShape {
  std::array<FingerShape, kFingerCount> fingers;
  Transform palm;    // The hand's socket.
  float length = 0;  // From the wrist to the middle finger's tip.
  // Takes an OpenXR joint's axes to the thumb as it was bound: -Z along it, +Y out of its nail.
  Quat thumb_axes = kNoRotation;
  Quat thumb_opposed = kNoRotation;  // Turns it from there to face the fingers across a handle.
};

HandShape MeasureHand(Side side, const Humanoid& humanoid,
                      const std::array<Vec3, kFingerCount>& tips, const Skin& skin);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_SHAPE_HAND_SHAPE_H_
