#include "solver/stages/body/stance.h"

#include "solver/stages/body/layering.h"

namespace sinew {

void Stance::Solve(const Targets& targets, bool use_prior, const BasePose* base,
                   const Humanoid& humanoid, const Proportions& proportions, BodyPose& body) {
  proposal_ = proposer_.Propose(targets, use_prior, proportions);
  trunk_.Solve(targets, proposal_, proportions, body);
  if (base != nullptr) LayerTrunk(*base, humanoid, body);

  holds_ = footing_.Update(targets, proposal_, proportions, body);
  for (const Side side : kSides) {
    legs_[side].Solve({side, holds_[side], proposal_.feet[side].knee}, targets.seconds, targets,
                      proportions, body);
    if (targets.tracker(Tracker::kLeftFoot, side).weight() == 1) {
      footing_.Displace(side, body.position[OnSide(Bone::kToeL, side)]);
    }
  }
}

void Stance::SolveLegAgain(Side side, const Vec3& knee, const Targets& targets,
                           const Proportions& proportions, BodyPose& body) const {
  Leg leg = legs_[side];
  leg.Solve({side, holds_[side], proposal_.feet[side].knee + knee}, std::nullopt, targets,
            proportions, body);
}

void Stance::Apply(const Carry& carry, const Proportions& proportions) {
  proposer_.Apply(carry, proportions);
  trunk_.Apply(carry);
  footing_.Apply(carry);
  for (Leg& leg : legs_) leg.Apply(carry);
}

}  // namespace sinew
