#ifndef SINEW_SOLVER_STAGES_ARMS_GIVING_WAY_H_
#define SINEW_SOLVER_STAGES_ARMS_GIVING_WAY_H_

#include <array>

#include "solver/frame/arm_scene.h"
#include "solver/stages/arms/arm_clearance.h"
#include "solver/stages/body/stance.h"

namespace sinew {

// Those whose knees no tracker holds.
PartSet EstimatedLegs(const Targets& targets);

// How the rest of the body makes room for the hands. Each keeps `obstacles` up to date.
class GivingWay {
 public:
  // Starts a frame: leans the head from under raised arms, and takes legs that are only estimated
  // out of the way of tracked hands.
  void MakeRoom(const ArmScene& scene, const Stance& stance, const std::array<ArmGoal, 2>& goals,
                BodyPose& body, Obstacles& obstacles);

  // Backs the pelvis away from an arm whose hand is pinned. Returns whether it moved.
  bool BackAway(const ArmScene& scene, const std::array<ArmGoal, 2>& goals, const Contact& contact,
                BodyPose& body, Obstacles& obstacles);

 private:
  void LeanHead(const ArmScene& scene, const std::array<ArmGoal, 2>& goals,
                const Obstacles& obstacles, BodyPose& body);
  bool MoveLeg(const ArmScene& scene, const std::array<ArmGoal, 2>& goals, const Contact& contact,
               BodyPose& body);
  bool MoveHips(const ArmScene& scene, const std::array<ArmGoal, 2>& goals, const Vec3& step,
                float limit, BodyPose& body);
  void Repose(const ArmScene& scene, const std::array<ArmGoal, 2>& goals, const Vec3& hips_step,
              BodyPose& body) const;

  float lean_ = 0;                // Of the head, to the left.
  std::array<float, 2> knees_{};  // The tangent of each one's swing to the right.
  Vec3 hips_{0};                  // In the axes of the pelvis as it was proposed.
  // Of this frame: the values before it, and for how long they may change.
  const Stance* stance_ = nullptr;
  std::array<float, 2> last_knees_{};
  Vec3 last_hips_{0};
  Quat pelvis_ = kNoRotation;
  float seconds_ = 0;
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_GIVING_WAY_H_
