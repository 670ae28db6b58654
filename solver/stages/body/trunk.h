#ifndef SINEW_SOLVER_STAGES_BODY_TRUNK_H_
#define SINEW_SOLVER_STAGES_BODY_TRUNK_H_

#include "solver/frame/hand_claim.h"
#include "solver/frame/proposal.h"
#include "solver/frame/targets.h"
#include "solver/math/inertia.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// Hangs neck, spine and pelvis from the eyes, as near to the proposal as the trackers, the hands'
// reach, the ground and the joints' ranges allow. Writes hips to head, and the shoulders' places.
class Trunk {
 public:
  void Solve(const Targets& targets, const HandClaims& hands, const Proposal& proposal,
             const Proportions& proportions, BodyPose& body);
  void Apply(const Carry& carry);

 private:
  void LimitSpeed(const Targets& targets, BodyPose& body);
  void KeepHipsAboveGround(const Targets& targets, const Proportions& proportions, BodyPose& body);

  std::array<Quat, 5> turns_{};  // The last frame's, from the neck down.
  std::array<Inertia, 5> inertias_;
  Vec3 swung_out_{0};  // Added to the unit vector from head to hips.
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_TRUNK_H_
