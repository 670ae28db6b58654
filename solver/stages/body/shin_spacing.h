#ifndef SINEW_SOLVER_STAGES_BODY_SHIN_SPACING_H_
#define SINEW_SOLVER_STAGES_BODY_SHIN_SPACING_H_

#include <array>

#include "solver/frame/targets.h"
#include "solver/math/rotation.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// How a leg keeps out of the other one's way.
struct LegDetour {
  Vec3 foot{0};    // A level move of its place, to be made once.
  float knee = 0;  // The tangent of its swing to the right.
};

// Keeps the shins from passing through each other. It watches the solved legs, and bends the next
// frame's round a meeting that it sees coming; a lifted foot and a bent knee give way first.
class ShinSpacing {
 public:
  const LegDetour& detour(Side side) const { return detours_[side]; }
  // `freedom` is each Foothold's.
  void Watch(const Targets& targets, const std::array<float, 2>& freedom,
             const Proportions& proportions, const BodyPose& body);
  void Apply(const Carry& carry);

 private:
  struct Meeting {
    Vec3 normal;  // From the left shin to the right.
    float overlap;
    float share;  // Of the way from knee to ankle.
  };

  // `swings` are how far each knee goes for a detour of 1.
  void Part(const Targets& targets, const std::array<float, 2>& freedom, const Meeting& meeting,
            const std::array<Vec3, 2>& swings, float leg_length);

  std::array<LegDetour, 2> detours_;
  std::array<Capsule, 2> shins_;  // From knee to ankle, without the knee's detour.
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_SHIN_SPACING_H_
