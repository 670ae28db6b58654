#include "solver/stages/arms/body_aware_arms.h"

namespace sinew {
namespace {

constexpr float kMostItemTurn = Degrees(60);
constexpr int kPinnedPasses = 3;

// The arm with the better claim to its place goes first, and the other keeps clear of it.
Side FirstArm(const ArmScene& scene, const std::array<HandOrders, 2>& orders) {
  const auto claim = [&](Side side) {
    const std::optional<Held>& held = scene.equipped.held[side];
    return (orders[side].pinned ? 4 : 0) + (held && held->keeps_aim ? 2 : 0) +
           (scene.targets.hand_sources[side] != HandSource::kNone ? 1 : 0);
  };
  return claim(kLeft) > claim(kRight) ? kLeft : kRight;
}

void AddCarried(Capsule capsule, PartSet against, ArmTask& task) {
  if (capsule.radius == 0) against = 0;
  capsule.radius += task.margin;
  task.carried[task.carried_count++] = {capsule, against};
}

}  // namespace

ArmTask TaskFor(Side side, const ArmScene& scene, const HandOrders& orders,
                const TwoHands& two_hands, const Obstacles& obstacles, bool is_first) {
  const std::optional<Held>& held = scene.equipped.held[side];
  const std::optional<Side> main_hand = two_hands.main_hand();
  const PartSet body = obstacles.Solid(kTrunkAndLegs);
  const PartSet other_arm = obstacles.Solid(ArmParts(Opposite(side)));
  const bool keeps_aim = held && held->keeps_aim;
  // A hand that only rests goes as far as it must.
  const float resting =
      (1 - scene.targets.hands[side].weight()) * scene.proportions.arms[side].length();
  ArmTask task{.side = side,
               .girth = scene.equipped.arms[side],
               .margin = scene.settings.margin,
               .against = is_first || main_hand ? body : body | other_arm,
               .hand_is_fixed = orders.pinned || keeps_aim || main_hand == Opposite(side),
               .max_shift = scene.settings.max_hand_shift + resting,
               .max_turn = scene.settings.max_hand_shift > 0 ? kMostItemTurn : 0,
               .seconds = scene.targets.seconds};
  if (scene.equipped.is_guessed && resting == 0 && !orders.pinned) {
    // A guess at the size of a part whose place is also a guess is no reason to move a tracked arm.
    task.against &= ~(EstimatedLegs(scene.targets) | other_arm);
    if (!scene.targets.tracker(Tracker::kHips).present()) {
      task.against &= ~(SetOf(BodyPart::kPelvis) | SetOf(BodyPart::kBelly));
    }
    task.is_lenient = !held;
  }
  AddCarried(scene.equipped.capsules[OnSide(BodyPart::kHandL, side)], task.against, task);
  AddCarried(scene.equipped.fingertips[side], body, task);
  if (!held || keeps_aim) return task;
  for (const Capsule& capsule : held->capsules) {
    AddCarried(Placed(held->mount.bone_from_socket, capsule, 1 / scene.scale),
               held->second_hand ? body : body | other_arm, task);
  }
  if (main_hand == side) {
    const Capsule& second = scene.equipped.capsules[OnSide(BodyPart::kHandL, Opposite(side))];
    AddCarried(Placed(two_hands.main_from_second(), second), body, task);
  }
  return task;
}

// The pelvis backs away from the hand and from the forearm in turn. An upper arm goes wherever the
// chest does.
void BodyAwareArms::BackAwayFromPin(ArmTask task, const ArmScene& scene,
                                    const std::array<ArmGoal, 2>& goals, BodyPose& body,
                                    Obstacles& obstacles) {
  const float forearm = task.girth.lower;
  task.girth.upper = 0;
  bool moved = true;
  for (int pass = 0; moved && pass < kPinnedPasses; ++pass) {
    moved = false;
    for (const float lower : {0.0F, forearm}) {
      task.girth.lower = lower;
      ArmClearance trial = clearances_[task.side];
      ArmGoal goal = goals[task.side];
      const Contact left = trial.Clear(task, obstacles, scene.proportions, body, goal);
      moved = giving_way_.BackAway(scene, goals, left, body, obstacles) || moved;
    }
  }
}

// Returns how deep each arm still is.
std::array<float, 2> BodyAwareArms::Avoid(const ArmScene& scene, const Stance& stance,
                                          const std::array<HandOrders, 2>& orders, BodyPose& body,
                                          std::array<ArmGoal, 2>& goals) {
  Obstacles obstacles(scene.equipped, body);
  giving_way_.MakeRoom(scene, stance, goals, body, obstacles);
  const Side first = two_hands_.main_hand().value_or(FirstArm(scene, orders));
  const Side last = Opposite(first);
  if (scene.equipped.held[first]) {
    obstacles.PlaceArm(last, PlaceOf(last, clearances_[last].Expected(goals[last], body),
                                     scene.proportions, body));
  }
  std::array<float, 2> depths{};
  for (const Side side : {first, last}) {
    const ArmTask task = TaskFor(side, scene, orders[side], two_hands_, obstacles, side == first);
    if (orders[side].pinned) BackAwayFromPin(task, scene, goals, body, obstacles);
    const Contact left =
        clearances_[side].Clear(task, obstacles, scene.proportions, body, goals[side]);
    depths[side] = std::max(left.depth - task.margin, 0.0F);
    if (side == last) break;
    obstacles.PlaceArm(first, PlaceOf(first, goals[first], scene.proportions, body));
    two_hands_.Follow(scene, body, goals);
  }
  return depths;
}

std::array<ArmOutcome, 2> BodyAwareArms::Solve(const ArmScene& scene, const Stance& stance,
                                               const std::array<HandOrders, 2>& orders,
                                               BodyPose& body) {
  std::array<ArmGoal, 2> goals;
  for (const Side side : kSides) {
    goals[side] = arms_[side].Aim(side, scene.targets, scene.proposal, scene.proportions, body);
  }
  two_hands_.Lead(scene, orders, body, goals);
  std::array<float, 2> depths{};
  if (scene.settings.disabled) {
    two_hands_.Follow(scene, body, goals);
  } else {
    depths = Avoid(scene, stance, orders, body, goals);
  }
  std::array<ArmOutcome, 2> outcomes;
  for (const Side side : kSides) {
    arms_[side].Reach(side, goals[side], scene.targets.seconds, scene.proportions, body);
    outcomes[side] = {
        orders[side].follows_item ? HandSource::kItem : scene.targets.hand_sources[side],
        scene.targets.hands[side].pose().position, depths[side]};
  }
  for (const Side side : kSides) {
    if (!two_hands_.holds(side)) continue;
    outcomes[side].source = HandSource::kItem;
    outcomes[side].asked = JointOf(body, OnSide(Bone::kHandL, Opposite(side))) *
                           two_hands_.main_from_second().position;
  }
  return outcomes;
}

}  // namespace sinew
