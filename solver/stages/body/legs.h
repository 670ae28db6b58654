#ifndef SINEW_SOLVER_STAGES_BODY_LEGS_H_
#define SINEW_SOLVER_STAGES_BODY_LEGS_H_

#include <optional>

#include "solver/math/inertia.h"
#include "solver/stages/body/footing.h"

namespace sinew {

// Poses a leg from the solved pelvis to its foothold or its tracker. A leg that is too short rolls
// its foot over the toe, and then pulls it off its place.
class Leg {
 public:
  struct Goal {
    Side side;
    const Foothold& hold;
    Vec3 knee;  // As FootProposal::knee.
  };

  void Solve(const Goal& goal, const Targets& targets, const Proportions& proportions,
             BodyPose& body);
  void Apply(const Carry& carry);

 private:
  // On the floor a knee has many ways out of the ground, so the way taken is given inertia.
  void Follow(const Vec3& pole, const Vec3& kneeling, float seconds, float agility, float length);

  Vec3 pole_{0};  // Zero before the first frame.
  Vec3 pole_lag_{0};
  Inertia pole_inertia_;
  Vec3 kneeling_{0};  // How far the ankle is drawn from its place to keep the knee up.
  Inertia kneeling_inertia_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_LEGS_H_
