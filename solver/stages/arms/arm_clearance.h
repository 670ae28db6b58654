#ifndef SINEW_SOLVER_STAGES_ARMS_ARM_CLEARANCE_H_
#define SINEW_SOLVER_STAGES_ARMS_ARM_CLEARANCE_H_

#include "solver/stages/arms/arms.h"
#include "solver/stages/arms/obstacles.h"

namespace sinew {

// The hand, its fingertips, its item, and the other hand on that item.
inline constexpr int kMostCarried = kMaxItemCapsules + 3;
inline constexpr int kFirstItemProbe = 2;

// The share of its last step from which a motion goes on, so that it cannot reverse at full speed.
inline constexpr float kMomentum = 0.6F;

// What one arm must keep clear, and what it may do about it.
struct ArmTask {
  Side side = kLeft;
  ArmGirth girth;
  float margin = 0;
  PartSet against = 0;  // For the upper arm and the forearm.
  // From the wrist and with the margin, starting with the hand.
  std::array<Probe, kMostCarried> carried;
  int carried_count = 0;
  // The body's shape is only a guess: a bone never displaces the hand, and an arm whose goal is
  // clear goes back to it through whatever it was caught on.
  bool is_lenient = false;
  bool hand_is_fixed = false;
  float max_shift = 0;  // Beyond the depth of the hand's target.
  float max_turn = 0;   // Of the hand, to keep an item out.
  float seconds = 0;
};

// How an arm departs from its goal.
struct Correction {
  float swivel = 0;
  Vec3 shift{0};
  Vec3 turn{0};  // A rotation vector.
};

// How far an elbow stands out from the line between shoulder and wrist.
struct ElbowRadius {
  float radius = 0;
  float added = 0;  // The part of it that is due to the correction.
};

// Keeps one arm out of the body. Each frame lets the last correction shrink a little, and then
// pushes the arm out again along its contacts. So the correction is the least one nearby, and an
// arm slides round an obstacle where it would otherwise jump to the other side.
class ArmClearance {
 public:
  // Changes `goal`, and returns the deepest contact that is left, margin included.
  Contact Clear(const ArmTask& task, const Obstacles& obstacles, const Proportions& proportions,
                const BodyPose& body, ArmGoal& goal);

  // The goal with the last correction.
  ArmGoal Expected(const ArmGoal& goal, const BodyPose& body) const;

 private:
  Correction correction_;  // In the chest's axes, as is the last goal.
  Transform last_hand_;
  float swivel_step_ = 0;
  Vec3 shift_step_{0};
  ElbowRadius elbow_radius_;
  bool started_ = false;
};

ArmPlace PlaceOf(Side side, const ArmGoal& goal, const Proportions& proportions,
                 const BodyPose& body);

// A swivel, `angle` further round.
inline glm::vec2 Swivelled(const glm::vec2& swivel, float angle) {
  const float cosine = std::cos(angle);
  const float sine = std::sin(angle);
  return {swivel.x * cosine - swivel.y * sine, swivel.y * cosine + swivel.x * sine};
}

// `offset`, after it has eased toward zero for a time, at no more than `speed`.
inline float Eased(float offset, float speed, float seconds) {
  const float size = std::abs(offset);
  const float step =
      Clamp(size * Approach(seconds / 0.08F), 0.05F * speed * seconds, speed * seconds);
  return std::copysign(std::max(size - step, 0.0F), offset);
}

inline Vec3 Eased(const Vec3& offset, float speed, float seconds) {
  return offset == Vec3(0) ? offset : NoLongerThan(offset, Eased(Length(offset), speed, seconds));
}

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_ARM_CLEARANCE_H_
