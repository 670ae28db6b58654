#ifndef SINEW_SOLVER_STAGES_ARMS_ARM_CLEARANCE_H_
#define SINEW_SOLVER_STAGES_ARMS_ARM_CLEARANCE_H_

#include "solver/stages/arms/correction_search.h"

namespace sinew {

// Keeps one arm out of the body. Each frame lets the last correction shrink a little, and then
// pushes the arm out again along its contacts. So the correction is the least one nearby, and an
// arm slides round an obstacle where it would otherwise jump to the other side.
class ArmClearance {
 public:
  // Changes `goal`, and returns the deepest overlap that is left, margin included.
  float Clear(const ArmTask& task, const Obstacles& obstacles, const Proportions& proportions,
              const BodyPose& body, ArmGoal& goal);

  // The goal with the last correction.
  ArmGoal Expected(const ArmGoal& goal, const BodyPose& body) const;
  // For SolveShoulder: what the elbow could not do is asked of the clavicle in the next frame.
  const Vec3& shoulder_push() const { return shoulder_push_; }

 private:
  StepLimits LimitsFrom(const Correction& last, const ArmTask& task, const Transform& hand,
                        const Quat& chest) const;
  void LimitElbowRadius(const Limb& limb, const Vec3& shoulder, float most,
                        CorrectionSearch& search, Correction& correction);
  void PushShoulder(const ArmTask& task, const Contact& contact, const Limb& limb,
                    const Quat& chest);

  // Vectors are in the chest's axes.
  Correction correction_;
  Transform last_hand_;
  float swivel_step_ = 0;
  Vec3 shift_step_{0};
  Vec3 shoulder_push_{0};
  float elbow_radius_ = 0;  // How far the elbow stood out from the line from shoulder to wrist,
  float added_radius_ = 0;  // and how much of that was due to the correction.
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_ARM_CLEARANCE_H_
