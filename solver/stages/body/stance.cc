#include "solver/stages/body/stance.h"

#include "solver/stages/body/layering.h"

namespace sinew {

void Stance::SolveTrunk(const Targets& targets, const HandClaims& hands, bool use_prior,
                        const BasePose* base, const Humanoid& humanoid,
                        const Proportions& proportions, BodyPose& body) {
  proposal_ = proposer_.Propose(targets, use_prior, proportions);
  trunk_.Solve(targets, hands, proposal_, proportions, body);
  if (base != nullptr) LayerTrunk(*base, humanoid, body);
}

void Stance::SolveLegs(const Targets& targets, const std::array<float, 2>& knee_swings,
                       const Proportions& proportions, BodyPose& body) {
  const std::array<Foothold, 2> holds = footing_.Update(targets, proposal_, proportions, body);
  for (const Side side : kSides) {
    const Vec3 knee = proposal_.feet[side].knee + AxisX(body.turn[Bone::kHips]) * knee_swings[side];
    legs_[side].Solve({side, holds[side], knee}, targets, proportions, body);
    if (targets.tracker(Tracker::kLeftFoot, side).weight() == 1) {
      footing_.Displace(side, body.position[OnSide(Bone::kToeL, side)]);
    }
  }
}

void Stance::Apply(const Carry& carry, const Proportions& proportions) {
  proposer_.Apply(carry, proportions);
  trunk_.Apply(carry);
  footing_.Apply(carry);
  for (Leg& leg : legs_) leg.Apply(carry);
}

}  // namespace sinew
