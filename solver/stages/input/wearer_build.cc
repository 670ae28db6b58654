#include "solver/stages/input/wearer_build.h"

#include "solver/math/rotation.h"
#include "solver/rig/humanoid/humanoid.h"
#include "solver/stages/input/user_size.h"

namespace sinew {
namespace {

constexpr float kHalfStance = 0.09F;    // Metres from an adult's midline to a thigh's joint.
constexpr float kUprightCosine = 0.9F;  // A foot or leg within 26 degrees of it is measured.
// Metres a second. A length grows too slowly for a glitch to count, and a wrong one wears off.
constexpr float kLearningSpeed = 0.15F;
constexpr float kForgettingSpeed = 0.001F;

// Metres, from a child to a tall adult. A tracker on a table or in a hand is outside it.
struct Plausible {
  bool Holds(float length) const { return length > least && length < most; }

  float least;
  float most;
};
constexpr Plausible kTrunkLengths{0.3F, 0.85F};
constexpr Plausible kLegLengths{0.45F, 1.2F};
constexpr Plausible kAnkleHeights{0.02F, 0.15F};

void Learn(float seen, float most_down, float most_up, float& length) {
  length = length == 0 ? seen : Clamp(seen, length - most_down, length + most_up);
}

}  // namespace

void WearerBuild::Observe(const Transform& head, const std::optional<Transform>& hips,
                          const std::array<std::optional<Transform>, 2>& feet, float seconds) {
  const float learnt = kLearningSpeed * seconds;
  const float forgotten = kForgettingSpeed * seconds;
  float leg = 0;
  float ankle = kAnkleHeights.most;
  for (const Side side : kSides) {
    const std::optional<Transform>& foot = feet[side];
    if (!foot) continue;
    if (AxisY(foot->orientation).y > kUprightCosine) ankle = std::min(ankle, foot->position.y);
    if (!hips) continue;
    // Only under the pelvis does it not matter how high in it the thigh's joint is.
    const Vec3 reach = Inverse(*hips) * foot->position - Vec3(Outward(side) * kHalfStance, 0, 0);
    if (-reach.y > kUprightCosine * Length(reach)) leg = std::max(leg, Length(reach));
  }
  if (kAnkleHeights.Holds(ankle)) Learn(ankle, learnt, forgotten, ankle_);
  if (kLegLengths.Holds(leg)) Learn(leg, forgotten, learnt, leg_);
  if (!hips) return;
  const float trunk = Length(head * kNeckFromEyes - hips->position);
  if (kTrunkLengths.Holds(trunk)) Learn(trunk, forgotten, learnt, trunk_);
  if (trunk_ > 0) trunk_extension_ = std::min(trunk / trunk_, 1.0F);
}

float WearerBuild::eye_height() const {
  return trunk_ > 0 && leg_ > 0 && ankle_ > 0 ? ankle_ + leg_ + trunk_ - kNeckFromEyes.y : 0;
}

}  // namespace sinew
