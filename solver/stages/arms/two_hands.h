#ifndef SINEW_SOLVER_STAGES_ARMS_TWO_HANDS_H_
#define SINEW_SOLVER_STAGES_ARMS_TWO_HANDS_H_

#include <array>
#include <optional>

#include "solver/frame/arm_scene.h"
#include "solver/frame/hand_claim.h"
#include "solver/stages/arms/arms.h"

namespace sinew {

// Two hands on one item: the main one carries it, and the second takes hold of it.
class TwoHands {
 public:
  // The hands' targets, with a second hand that holds where it last was on its item.
  HandClaims Claims(const ArmScene& scene) const;
  // Decides whether the second hand holds, steers the main one, and puts the second on its grip.
  void Lead(const ArmScene& scene, BodyPose& body, std::array<Transform, 2>& hands);
  // Keeps the second hand's goal on its grip, once the main one's is final.
  void Follow(const ArmScene& scene, BodyPose& body, std::array<ArmGoal, 2>& goals) const;

  // Set from when the second hand starts toward the item until it has left it.
  std::optional<Side> main_hand() const {
    return closeness_ > 0 ? std::optional(main_) : std::nullopt;
  }
  bool holds(Side second) const { return holding_ && second != main_; }
  const Transform& main_from_second() const { return main_from_second_; }

 private:
  bool WantsToHold(const ArmScene& scene, const SecondHand& rule, float distance) const;
  void BringIntoReach(const ArmScene& scene, BodyPose& body, Transform& hand) const;

  Side main_ = kRight;
  Transform free_second_;  // Where the second hand would be without the item.
  Transform unsteered_from_second_;
  Transform main_from_second_;  // Between the wrists.
  bool holding_ = false;
  float closeness_ = 0;
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_TWO_HANDS_H_
