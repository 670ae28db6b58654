#include "solver/stages/input/wearer_build.h"

#include "solver/math/rotation.h"
#include "solver/rig/humanoid/humanoid.h"
#include "solver/stages/input/average_adult.h"

namespace sinew {
namespace {

constexpr float kUprightCosine = 0.9F;  // A foot or leg within 26 degrees of it is measured.
// Metres a second. A length grows too slowly for a glitch to count, and a wrong one wears off.
constexpr float kLearningSpeed = 0.15F;
constexpr float kForgettingSpeed = 0.001F;
constexpr float kRevisingSeconds = 2;     // For which all lengths are suspect, once one was wrong.
constexpr float kHipsMemorySeconds = 10;  // After that the tracker is off, and its wearer may be.

// Metres, from a child to a tall adult. A tracker on a table or in a hand is outside it.
struct Plausible {
  bool Holds(float length) const { return length > least && length < most; }

  float least;
  float most;
};
constexpr Plausible kTrunkLengths{0.3F, 0.85F};
constexpr Plausible kLegLengths{0.45F, 1.2F};
constexpr Plausible kAnkleHeights{0.02F, 0.2F};

// Only under the pelvis does it not matter how high in it the thigh's joint is. 0 if neither is.
float LongerLeg(const Transform& hips, const std::array<std::optional<Transform>, 2>& feet) {
  float leg = 0;
  for (const Side side : kSides) {
    if (!feet[side]) continue;
    const Vec3 reach =
        Inverse(hips) * feet[side]->position - Vec3(Outward(side) * kHalfStance, 0, 0);
    if (-reach.y > kUprightCosine * Length(reach)) leg = std::max(leg, Length(reach));
  }
  return leg;
}

}  // namespace

// Follows the greatest length of late. Someone at their usual height can straighten by little more
// than they stoop, so a length that says otherwise is given up as fast as it was learnt.
float WearerBuild::Longest(float length, float seen, const std::optional<Stoop>& stoop,
                           float seconds) {
  constexpr float kStillSlack = 0.035F;  // Metres: the usual height may itself be a slouch,
  constexpr float kMovingSlack = 0.08F;  // and a stride bends the legs.
  if (length == 0) return seen;
  const float learnt = kLearningSpeed * seconds;
  if (stoop) {
    const float excess = length - seen - stoop->metres;
    if (excess > (stoop->still ? kStillSlack : kMovingSlack))
      revising_seconds_left_ = kRevisingSeconds;
    if (excess > 0 && revising_seconds_left_ > 0) return length - std::min(excess, learnt);
  }
  return Clamp(seen, length - kForgettingSpeed * seconds, length + learnt);
}

void WearerBuild::Observe(const Joints& joints, float seconds) {
  revising_seconds_left_ =
      joints.doubted ? kRevisingSeconds : std::max(0.0F, revising_seconds_left_ - seconds);
  std::optional<Stoop> stoop = joints.stoop;
  float ankle = kAnkleHeights.most;
  for (const std::optional<Transform>& foot : joints.feet) {
    if (foot && AxisY(foot->orientation).y > kUprightCosine)
      ankle = std::min(ankle, foot->position.y);
  }
  // An ankle is at its lowest when it is planted.
  if (kAnkleHeights.Holds(ankle)) ankle_ = -Longest(-ankle_, -ankle, stoop, seconds);

  if (!joints.hips) {
    if (trunk_ > 0) seconds_without_hips_ += seconds;
    if (seconds_without_hips_ > kHipsMemorySeconds) trunk_ = trunk_extension_ = leg_ = 0;
    return;
  }
  seconds_without_hips_ = 0;
  const Vec3 spine = joints.neck - joints.hips->position;
  const float trunk = Length(spine);
  if (spine.y < kUprightCosine * trunk) stoop.reset();
  const float leg = LongerLeg(*joints.hips, joints.feet);
  if (kLegLengths.Holds(leg)) leg_ = Longest(leg_, leg, stoop, seconds);
  if (kTrunkLengths.Holds(trunk)) trunk_ = Longest(trunk_, trunk, stoop, seconds);
  if (trunk_ > 0) trunk_extension_ = std::min(trunk / trunk_, 1.0F);
}

float WearerBuild::eye_height() const {
  return trunk_ > 0 && leg_ > 0 && ankle_ > 0 ? ankle_ + leg_ + trunk_ - kNeckFromEyes.y : 0;
}

}  // namespace sinew
