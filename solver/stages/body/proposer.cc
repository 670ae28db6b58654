#include "solver/stages/body/proposer.h"

namespace sinew {
namespace {

constexpr float kChangeOverSeconds = 0.5F;  // Between prior and guess, slow enough not to pop.
constexpr float kStickTakeOver = 3;         // Times as fast, or the feet would be left behind.
constexpr float kStickWalkSpeed = 0.2F;  // Leg lengths a second, from which the guess has the feet.

void MixUpperBody(const Proposal& other, float share, Proposal& proposal) {
  proposal.waist = Nlerp(proposal.waist, other.waist, share);
  proposal.chest = Nlerp(proposal.chest, other.chest, share);
  proposal.neck = Nlerp(proposal.neck, other.neck, share);
  proposal.pelvis = Nlerp(proposal.pelvis, other.pelvis, share);
  for (const Side side : kSides) {
    proposal.elbows[side] = Lerp(proposal.elbows[side], other.elbows[side], share);
  }
  proposal.elbow_doubt = Lerp(proposal.elbow_doubt, other.elbow_doubt, share);
}

void MixFeet(const Proposal& other, float share, Proposal& proposal) {
  for (const Side side : kSides) {
    FootProposal& foot = proposal.feet[side];
    const FootProposal& wanted = other.feet[side];
    foot = {Lerp(foot.toe, wanted.toe, share), Nlerp(foot.turn, wanted.turn, share),
            Lerp(foot.swing, wanted.swing, share), Lerp(foot.knee, wanted.knee, share)};
  }
  proposal.steps_itself = Lerp(proposal.steps_itself, 1, share);
}

}  // namespace

Proposal Proposer::Propose(const Targets& targets, bool use_prior, const Proportions& proportions) {
  Proposal proposal;
  guess_.Propose(targets, proportions, proposal);

  const float wanted = use_prior ? targets.head_weight : 0;
  const float most = targets.seconds / kChangeOverSeconds;
  const float before = prior_share_;
  prior_share_ = before < 0 ? wanted : before + Clamp(wanted - before, -most, most);
  if (prior_share_ == 0) return proposal;
  if (before == 0) prior_ = Prior();  // Its memory is of another time.

  const float by_stick =
      Ramp(Length(targets.locomotion), 0, kStickWalkSpeed * proportions.leg_length);
  stick_share_ += Clamp(by_stick - stick_share_, -most, kStickTakeOver * most);
  const Proposal learned = prior_.Propose(DevicesOf(targets, proportions), targets.seconds);
  const float share = Ramp(prior_share_, 0, 1);
  MixUpperBody(learned, share, proposal);
  MixFeet(learned, share * Ramp(stick_share_, 1, 0), proposal);
  return proposal;
}

void Proposer::Apply(const Carry& carry, const Proportions& proportions) {
  guess_.Apply(carry);
  Carry in_eye_heights = carry;
  in_eye_heights.rigid.position *= 1 / proportions.eye_height;
  prior_.Apply(in_eye_heights);
}

}  // namespace sinew
