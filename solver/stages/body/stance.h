#ifndef SINEW_SOLVER_STAGES_BODY_STANCE_H_
#define SINEW_SOLVER_STAGES_BODY_STANCE_H_

#include "solver/stages/body/footing.h"
#include "solver/stages/body/legs.h"
#include "solver/stages/body/proposer.h"
#include "solver/stages/body/trunk.h"

namespace sinew {

// The stages up to the arms, and what they remember: proposal, trunk, footing, legs.
class Stance {
 public:
  // Writes the trunk and the legs. `base` is the game's animation, or null.
  void Solve(const Targets& targets, bool use_prior, const BasePose* base, const Humanoid& humanoid,
             const Proportions& proportions, BodyPose& body);

  // Poses a leg again, after a later stage has moved the pelvis or wants the knee elsewhere. `knee`
  // is added to the proposal's nudge.
  void SolveLegAgain(Side side, const Vec3& knee, const Targets& targets,
                     const Proportions& proportions, BodyPose& body) const;

  void Apply(const Carry& carry, const Proportions& proportions);
  const Proposal& proposal() const { return proposal_; }

 private:
  Proposer proposer_;
  Trunk trunk_;
  Footing footing_;
  std::array<Leg, 2> legs_;
  Proposal proposal_;
  std::array<Foothold, 2> holds_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_STANCE_H_
