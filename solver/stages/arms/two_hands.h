#ifndef SINEW_SOLVER_STAGES_ARMS_TWO_HANDS_H_
#define SINEW_SOLVER_STAGES_ARMS_TWO_HANDS_H_

#include <array>
#include <optional>

#include "solver/frame/arm_scene.h"
#include "solver/stages/arms/arm_clearance.h"

namespace sinew {

// Two hands on one item: the main one carries it, and the second takes hold of it.
class TwoHands {
 public:
  // Decides whether the second hand holds, and changes the main one's goal so that the item points
  // at it and is within its reach.
  void Lead(const ArmScene& scene, const std::array<HandOrders, 2>& orders, BodyPose& body,
            std::array<ArmGoal, 2>& goals);

  // Puts the second hand's goal on its grip, once the main one's is final.
  void Follow(const ArmScene& scene, BodyPose& body, std::array<ArmGoal, 2>& goals) const;

  // Set from when the second hand starts toward the item until it has left it.
  std::optional<Side> main_hand() const {
    return closeness_ > 0 ? std::optional(main_) : std::nullopt;
  }
  bool holds(Side second) const { return holding_ && second != main_; }
  const Transform& main_from_second() const { return main_from_second_; }

 private:
  bool WantsToHold(const ArmScene& scene, const SecondHand& rule, const HandOrders& orders,
                   float distance) const;

  void BringIntoReach(const Proportions& proportions, BodyPose& body, Transform& hand) const;

  Side main_ = kRight;
  bool main_is_pinned_ = false;
  Transform main_from_second_;  // Between the wrists.
  bool holding_ = false;
  float closeness_ = 0;
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_TWO_HANDS_H_
