#ifndef SINEW_SOLVER_STAGES_ARMS_CORRECTION_SEARCH_H_
#define SINEW_SOLVER_STAGES_ARMS_CORRECTION_SEARCH_H_

#include <limits>

#include "solver/stages/arms/obstacles.h"

namespace sinew {

// The hand, its fingertips, its item, and the other hand on that item.
inline constexpr int kMostCarried = kMaxItemCapsules + 3;
inline constexpr int kFirstItemProbe = 2;
inline constexpr float kNearlyClear = 4e-4F;  // Metres.

// What one arm must keep clear, and what it may do about it.
struct ArmTask {
  Side side = kLeft;
  ArmGirth girth;
  float margin = 0;
  PartSet against = 0;  // For the upper arm and the forearm.
  // From the wrist and with the margin, starting with the hand.
  std::array<Probe, kMostCarried> carried;
  int carried_count = 0;
  bool hand_is_fixed = false;  // Only the elbow moves, and what is carried is only measured.
  float max_shift = 0;
  // A hand further than this beyond its target's depth is caught on something, and is let through.
  float slack = 0;
  float max_turn = 0;  // Of the hand, to keep an item out.
  float seconds = 0;
};

// How an arm departs from its goal.
struct Correction {
  ArmGoal Applied(ArmGoal goal) const;

  float swivel = 0;
  Vec3 shift{0};
  Vec3 turn{0};  // A rotation vector.
};

// How far this frame's correction may be from `from`.
struct StepLimits {
  Correction from;
  float swivel = std::numeric_limits<float>::max();
  float shift = std::numeric_limits<float>::max();
  float turn = std::numeric_limits<float>::max();
};

// One frame's search for a correction, by projecting out of one contact after another.
class CorrectionSearch {
 public:
  CorrectionSearch(const ArmTask& task, const Obstacles& obstacles, const Proportions& proportions,
                   const BodyPose& body, const ArmGoal& goal, const StepLimits& limits);

  // The nearest correction to `start` that is clear, or as clear as the limits allow.
  Correction Run(const Correction& start);
  // With no last frame to go by, the elbow starts on the better side of the body.
  float BestSwivel();
  // Poses the arm with `correction`.
  void Measure(const Correction& correction);

  // Of the last pose, margin included: the deepest contact of the arm's bones, and the deepest
  // overlap of those and of all that the hand carries.
  Contact BoneContact() const;
  float WholeDepth();
  // The deepest overlap that the search can act on.
  float depth() const { return depth_; }
  // The goal, brought within reach, and the radius of its elbow's circle.
  const ArmGoal& goal() const { return goal_; }
  float goal_radius() const { return goal_radius_; }

 private:
  static constexpr int kArmBones = 2;  // The probes before the carried ones.

  float Look();
  void PlaceCarried();
  bool IsStuck() const;
  Vec3 ElbowResponse(const Vec3& normal) const;
  void PushBone(int bone, const Contact& contact);
  void PushCarried(int probe, const Contact& contact);
  void ShiftOut(const Vec3& response, float depth);
  void ShiftBy(const Vec3& step);

  const ArmTask& task_;
  const Obstacles& obstacles_;
  const Proportions& proportions_;
  const BodyPose& body_;
  const StepLimits& limits_;
  const int probe_count_;
  ArmGoal goal_;
  float goal_radius_ = 0;
  float lowest_swivel_ = 0;
  float highest_swivel_ = 0;
  float target_depth_ = -1;  // Negative until it is needed.

  Correction correction_;
  Correction measured_;  // The correction that the overlaps are of.
  float depth_ = 0;
  Vec3 last_push_{0};
  float last_swivel_push_ = 0;
  ElbowCircle circle_;
  Vec3 circle_shift_{0};
  Vec3 pole_{0};
  Vec3 tangent_{0};
  ArmPlace arm_;
  std::array<Probe, kArmBones + kMostCarried> probes_;
  std::array<Overlap, kArmBones + kMostCarried> overlaps_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_CORRECTION_SEARCH_H_
