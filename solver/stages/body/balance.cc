#include "solver/stages/body/balance.h"

namespace sinew {
namespace {

// Heights of the eyes, in standing ones. A squat lies between the middle two.
constexpr float kStandingEyes = 0.95F;
constexpr float kDippedEyes = 0.85F;
constexpr float kDeepestSquatEyes = 0.5F;
constexpr float kOnFloorEyes = 0.42F;
// Lengths are in leg lengths, behind the ankles.
constexpr float kSquatterEyes = 0.02F;
constexpr float kSitterEyes = 0.14F;
constexpr float kHeel = 0.04F;  // The trunk's middle may be this far, as the legs are ahead of it.
constexpr float kMostHipsShift = 0.25F;
constexpr float kDeepestFold = 0.33F;   // From hip to ankle; lower hips go back instead.
constexpr float kCreepingSpeed = 0.5F;  // Leg lengths a second; a moving body is not in balance.
constexpr float kSeatSeconds = 0.4F;    // The least in which it is taken to sit down or get up.

}  // namespace

void Balance::Keep(const Targets& targets, const Feet& feet, const Proportions& proportions,
                   Vec3& hips, Proposal& proposal) {
  const float leg = proportions.leg_length;
  const float foot_length = -proportions.offset[Bone::kToeL].z;
  const Vec3 ahead = UnitOr(Facing(proposal.pelvis), feet[kLeft].facing);
  const float ankles = glm::dot(feet[kLeft].place + feet[kRight].place, ahead) / 2 - foot_length;
  const float eyes = glm::dot(targets.eyes.position, ahead);
  const float height = targets.EyesOverFloor() / proportions.eye_height;
  const float low = Ramp(height, kStandingEyes, kDippedEyes);
  const float over_feet = Ramp((ankles - eyes) / leg, kSitterEyes, kSquatterEyes);
  const float wanted = std::max(1 - low, std::min(unseated_, over_feet));
  const float most = targets.seconds / kSeatSeconds;
  unseated_ += Clamp(wanted - unseated_, -most, most);
  const float squat = low * unseated_ * Ramp(height, kOnFloorEyes, kDeepestSquatEyes) *
                      Ramp(Length(proposal.velocity + targets.locomotion) / leg, kCreepingSpeed, 0);
  if (squat == 0) return;

  // The head is held, so the trunk's middle goes half as far as the hips.
  const float head = glm::dot(targets.eyes * -proportions.eyes_from_head, ahead);
  const float middle = (head + glm::dot(hips, ahead)) / 2;
  const float over_ankles = hips.y - targets.Floor() - proportions.ankles[kLeft].y;
  const float foremost =
      ankles - std::sqrt(std::max(0.0F, Square(kDeepestFold * leg) - Square(over_ankles)));
  const float wanted_shift = Clamp(2 * (ankles - kHeel * leg - middle), 0, kMostHipsShift * leg);
  const float deep = Ramp(ankles - foremost, 0, kHeel * leg);
  const float room = foremost - glm::dot(hips, ahead);
  const float shift = squat * (1 - targets.tracker(Tracker::kHips).weight()) *
                      Lerp(wanted_shift, std::min(wanted_shift, room), deep);
  const float aimed =
      glm::dot(hips + (proposal.feet[kLeft].toe + proposal.feet[kRight].toe) * (leg / 2), ahead) -
      foot_length;
  const float drawn_back = squat * std::max(0.0F, aimed - kHeel * leg - middle - shift / 2);
  hips += ahead * shift;
  for (FootProposal& foot : proposal.feet) {
    foot.toe -= ahead * ((shift + drawn_back) / leg);
    // So low, the proposal's knees may be a sitter's, which lie out to the sides, and its feet a
    // kneeler's, which point down or in.
    foot.knee *= 1 - squat * deep;
    foot.turn = Nlerp(foot.turn, YawToward(ahead), squat * deep);
  }
}

}  // namespace sinew
