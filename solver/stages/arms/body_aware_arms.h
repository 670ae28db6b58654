#ifndef SINEW_SOLVER_STAGES_ARMS_BODY_AWARE_ARMS_H_
#define SINEW_SOLVER_STAGES_ARMS_BODY_AWARE_ARMS_H_

#include <array>

#include "solver/stages/arms/giving_way.h"
#include "solver/stages/arms/two_hands.h"

namespace sinew {

struct ArmOutcome {
  void Report(const Vec3& wrist, float scale, HandReport& report) const {
    report.source = source;
    report.miss = source == HandSource::kNone ? 0 : Length(asked - wrist) * scale;
    report.penetration = penetration * scale;
  }

  HandSource source = HandSource::kNone;
  Vec3 asked{0};  // Where the wrist was to go.
  float penetration = 0;
};

// The first of the two arms to be solved keeps only its item clear of the other.
ArmTask TaskFor(Side side, const ArmScene& scene, const HandOrders& orders,
                const TwoHands& two_hands, const Obstacles& obstacles, bool is_first);

// Both arms, with what they hold, around the body that has been solved.
class BodyAwareArms {
 public:
  std::array<ArmOutcome, 2> Solve(const ArmScene& scene, const Stance& stance,
                                  const std::array<HandOrders, 2>& orders, BodyPose& body);

  const TwoHands& two_hands() const { return two_hands_; }

 private:
  void BackAwayFromPin(ArmTask task, const ArmScene& scene, const std::array<ArmGoal, 2>& goals,
                       BodyPose& body, Obstacles& obstacles);
  std::array<float, 2> Avoid(const ArmScene& scene, const Stance& stance,
                             const std::array<HandOrders, 2>& orders, BodyPose& body,
                             std::array<ArmGoal, 2>& goals);

  std::array<Arm, 2> arms_;
  TwoHands two_hands_;
  GivingWay giving_way_;
  std::array<ArmClearance, 2> clearances_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_BODY_AWARE_ARMS_H_
