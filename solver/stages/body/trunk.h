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
  // `hips` is where the point between the hip joints should be, unless a tracker knows better.
  void Solve(const Targets& targets, const HandClaims& hands, const Proposal& proposal,
             const Vec3& hips, const Proportions& proportions, BodyPose& body);
  void Apply(const Carry& carry);

 private:
  void LimitSpeed(const Targets& targets, const Proportions& proportions, BodyPose& body);
  void KeepHipsAboveGround(const Targets& targets, const Proportions& proportions, BodyPose& body);

  std::array<Quat, 5> turns_{};  // The last frame's, from the neck down.
  std::array<Inertia, 5> inertias_;
  Vec3 to_hips_{0, -1, 0};  // A unit vector from the head,
  Vec3 swung_out_{0};       // and what has been added to it to keep the hips out of the ground.
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_TRUNK_H_
