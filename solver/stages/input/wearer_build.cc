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

// Follows the greatest length of late. What it has beyond `room` over the one that is seen is given
// up as fast as it was learnt.
float Longest(float length, float seen, const std::optional<float>& room, float seconds) {
  if (length == 0) return seen;
  const float learnt = kLearningSpeed * seconds;
  if (room && length > seen + *room) return std::max(length - learnt, seen + *room);
  return Clamp(seen, length - kForgettingSpeed * seconds, length + learnt);
}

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

void WearerBuild::Observe(const Joints& joints, float seconds) {
  // Someone who stands at their usual height can straighten by no more than they stoop.
  std::optional<float> room = joints.stoop;
  float ankle = kAnkleHeights.most;
  for (const std::optional<Transform>& foot : joints.feet) {
    if (foot && AxisY(foot->orientation).y > kUprightCosine)
      ankle = std::min(ankle, foot->position.y);
  }
  // An ankle is at its lowest when it is planted.
  if (kAnkleHeights.Holds(ankle)) ankle_ = -Longest(-ankle_, -ankle, room, seconds);

  if (!joints.hips) {
    if (trunk_ > 0) seconds_without_hips_ += seconds;
    if (seconds_without_hips_ > kHipsMemorySeconds) trunk_ = trunk_extension_ = leg_ = 0;
    return;
  }
  seconds_without_hips_ = 0;
  const Vec3 spine = joints.neck - joints.hips->position;
  const float trunk = Length(spine);
  if (spine.y < kUprightCosine * trunk) room.reset();
  const float leg = LongerLeg(*joints.hips, joints.feet);
  if (kLegLengths.Holds(leg)) leg_ = Longest(leg_, leg, room, seconds);
  if (kTrunkLengths.Holds(trunk)) trunk_ = Longest(trunk_, trunk, room, seconds);
  if (trunk_ > 0) trunk_extension_ = std::min(trunk / trunk_, 1.0F);
}

float WearerBuild::eye_height() const {
  return trunk_ > 0 && leg_ > 0 && ankle_ > 0 ? ankle_ + leg_ + trunk_ - kNeckFromEyes.y : 0;
}

}  // namespace sinew
