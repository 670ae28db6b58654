#include "solver/stages/body/carry_over.h"

namespace sinew {
namespace {

// That person's trunk in eye heights: each segment of the T-pose, downward.
constexpr Vec3 kPersonHead{0, -0.043F, 0.055F};
constexpr Vec3 kPersonNeck{0, -0.086F, 0.003F};
constexpr Vec3 kPersonChest{0, -0.113F, 0.011F};
constexpr Vec3 kPersonWaist{0, -0.125F, 0.008F};
constexpr Vec3 kPersonPelvis{0, -0.071F, -0.019F};
// A rig whose hips are modelled far behind its eyes keeps this share of that. The rest is leant
// away, so that it turns on the spot where its wearer does.
constexpr float kPostureKept = 0.15F;

}  // namespace

Vec3 PersonHips(const Quat& head, const Proposal& proposal) {
  return head * kPersonHead + proposal.neck * kPersonNeck + proposal.chest * kPersonChest +
         proposal.waist * kPersonWaist + proposal.pelvis * kPersonPelvis;
}

Vec3 HipsForRig(const Targets& targets, const Proposal& proposal, const Proportions& proportions) {
  const float size = proportions.eye_height;
  const Vec3 standing =
      (kPersonHead + kPersonNeck + kPersonChest + kPersonWaist + kPersonPelvis) * size;
  const Vec3 posed = PersonHips(targets.eyes.orientation, proposal) * size;
  const Vec3 own = proportions.thighs_from_eyes - standing;
  const float sunk = size + standing.y - targets.EyesOverFloor() - posed.y;
  const float spared = sunk * (1 - proportions.leg_length / (kPersonLeg * size));
  return targets.eyes.position + posed + kUp * (own.y + spared) +
         Level(proposal.pelvis * Level(own)) * kPostureKept;
}

void FitToesToRig(const Proportions& proportions, Proposal& proposal) {
  for (const Side side : kSides) {
    FootProposal& foot = proposal.feet[side];
    const Vec3 longer =
        proportions.offset[OnSide(Bone::kToeL, side)] * (1 / proportions.leg_length) -
        kPersonFoot * (1 / kPersonLeg);
    foot.toe += Level(foot.turn * longer);
  }
}

}  // namespace sinew
