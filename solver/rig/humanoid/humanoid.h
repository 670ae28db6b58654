#ifndef SINEW_SOLVER_RIG_HUMANOID_HUMANOID_H_
#define SINEW_SOLVER_RIG_HUMANOID_HUMANOID_H_

#include <array>

#include "sinew/bone.h"
#include "sinew/geometry.h"

namespace sinew {

constexpr Side Opposite(Side side) { return side == kLeft ? kRight : kLeft; }

// +1 on the right, where the T-pose's arm points along +X.
constexpr float Outward(Side side) { return side == kLeft ? -1.0F : 1.0F; }

// A hand bone's turn from the T-pose is its wrist's orientation times this.
constexpr Quat WristFromHand(Side side) {
  return {0.70710678F, 0, side == kLeft ? -0.70710678F : 0.70710678F, 0};
}

// A rig as every solver stage sees it, in metres: standing on y = 0 with its hips over the origin,
// facing -Z, in an exact T-pose.
//
// - Upper arm and forearm lie along X, and the elbow flexes about Y, bringing the hand forward.
// - The hand and its fingers run along X, palm down.
// - Thigh and shin hang along -Y, and the knee flexes about X. Feet are flat, as they were bound.
// - Trunk, clavicles and head keep the shape that they were bound in, stood upright.
//
// A bone that the rig lacks still has a plausible place: a hand or toe where one would be, a spine
// bone or clavicle at the place of its neighbour. Stages turn an absent spine bone, neck or
// clavicle with its parent, so that the real chain ends where the normalised one does.
struct Humanoid {
  PerBone<Vec3> position{};  // Of each bone's joint.
  PerBone<bool> present{};
  Vec3 eyes{0};  // Midway between the eyes; it moves with the head.
  // How much lower than in the T-pose the body is when it stands. Only legs that are not a
  // person's, and stand bent, have any.
  float stance_drop = 0;
};

// A posed Humanoid, in the space in which it was solved and at the rig's own size.
struct BodyPose {
  PerBone<Quat> turn = PerBone<Quat>::Filled(kNoRotation);  // From the T-pose; not parent-relative.
  PerBone<Vec3> position{};  // Kept up to date from the hips to the toes; not for fingers or face.
  // Unwrapped roll of each hand about its forearm's +X axis, from a forearm that only flexes.
  // The forearm's turn holds `forearm_roll` of it; twist bones take their share of the rest.
  std::array<float, 2> hand_roll{};
  std::array<float, 2> forearm_roll{};
};

inline Transform JointOf(const BodyPose& body, Bone bone) {
  return {body.position[bone], body.turn[bone]};
}

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_HUMANOID_HUMANOID_H_
