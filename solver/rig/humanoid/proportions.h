#ifndef SINEW_SOLVER_RIG_HUMANOID_PROPORTIONS_H_
#define SINEW_SOLVER_RIG_HUMANOID_PROPORTIONS_H_

#include <array>

#include "solver/rig/humanoid/humanoid.h"

namespace sinew {

// The lengths of a limb's two bones.
struct Limb {
  float length() const { return upper + lower; }

  float upper = 0;
  float lower = 0;
};

// What the body stages need of a Humanoid, worked out once.
struct Proportions {
  explicit Proportions(const Humanoid& humanoid);

  PerBone<Vec3> offset{};  // From the parent's joint, in the T-pose.
  PerBone<bool> present{};
  Vec3 eyes{0};
  Vec3 eyes_from_head{0};
  float eye_height = 0;
  float trunk_length = 0;  // From head to hips.

  std::array<Limb, 2> arms;
  std::array<Limb, 2> legs;
  float leg_length = 0;
  Vec3 between_thighs{0};        // The point between the hip joints, from the hips,
  Vec3 thighs_from_eyes{0};      // and from the eyes.
  std::array<Vec3, 2> toes{};    // Where each toe joint stands.
  std::array<Vec3, 2> ankles{};  // Where each ankle stands.
  // For spine, chest and upper chest: -1 turns with the pelvis, 0 with the waist, 1 with the chest.
  std::array<float, 3> spine_share{};
};

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_HUMANOID_PROPORTIONS_H_
