#ifndef SINEW_SOLVER_FRAME_TWO_BONE_H_
#define SINEW_SOLVER_FRAME_TWO_BONE_H_

#include "solver/math/rotation.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// How much nearer to its hand a shoulder should come. Near full reach an elbow moves without bound
// for a small move of the hand, so the shoulder gives before the arm is quite straight.
inline float ReachStrain(float distance, const Limb& arm) {
  constexpr float kGivesFrom = 0.935F;  // In arm lengths, tuned on motion capture.
  constexpr float kStraight = 0.99F;
  return distance - SoftLimit(distance, kGivesFrom * arm.length(), kStraight * arm.length());
}

// The circle on which an elbow or knee may lie, by the law of cosines.
struct LimbCircle {
  // A target that the limb cannot reach, straight or folded, is moved along the line to it.
  LimbCircle(const Limb& limb, const Vec3& limb_root, const Vec3& target) : root(limb_root) {
    constexpr float kCosMostFlexed = -0.906F;  // 155 degrees, about what a knee can do.
    const float sides2 = Square(limb.upper) + Square(limb.lower);
    const float product = 2 * limb.upper * limb.lower;
    const Vec3 reach = target - root;
    const float wanted = Length(reach);
    axis = wanted > 1e-6F ? reach * (1 / wanted) : -kUp;
    distance = Clamp(wanted, std::sqrt(sides2 + product * kCosMostFlexed), limb.length());
    cos_flexion = Clamp((Square(distance) - sides2) / product, -1, 1);
    along = (Square(limb.upper) - Square(limb.lower) + Square(distance)) / (2 * distance);
    radius = std::sqrt(std::max(0.0F, Square(limb.upper) - Square(along)));
  }

  Vec3 centre() const { return root + axis * along; }
  Vec3 end() const { return root + axis * distance; }
  // `pole` is a unit vector perpendicular to the axis.
  Vec3 Middle(const Vec3& pole) const { return centre() + pole * radius; }

  Vec3 root;
  Vec3 axis{0};  // From root to end.
  float distance = 0;
  float along = 0;
  float radius = 0;
  float cos_flexion = 1;
};

// The upper bone's direction, and the perpendicular on the side to which the joint points.
struct UpperBoneAxes {
  UpperBoneAxes(const LimbCircle& circle, const Limb& limb, const Vec3& pole)
      : along((circle.axis * circle.along + pole * circle.radius) * (1 / limb.upper)),
        outer((pole * circle.along - circle.axis * circle.radius) * (1 / limb.upper)),
        cos_half_flexion(std::sqrt((1 + circle.cos_flexion) / 2)),
        sin_half_flexion(std::sqrt((1 - circle.cos_flexion) / 2)) {}

  Vec3 along;
  Vec3 outer;
  float cos_half_flexion;
  float sin_half_flexion;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_FRAME_TWO_BONE_H_
