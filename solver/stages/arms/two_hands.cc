#include "solver/stages/arms/two_hands.h"

#include <utility>

#include "solver/stages/arms/shoulders.h"

namespace sinew {
namespace {

constexpr float kTakeHoldSeconds = 0.2F;
constexpr float kFirmSqueeze = 0.6F;
constexpr float kSlackSqueeze = 0.35F;

Vec3 HandleOf(const Mount& mount, float scale) {
  return mount.BoneFrom({{0, 0, mount.handle_radius}}, scale).position;
}

// Turns the hand about `pivot`, so that `grip` goes toward `wanted`. Grips that are close together
// say too little of a direction, so there the main hand aims alone.
void Steer(const Vec3& pivot, const Vec3& grip, const Vec3& wanted, float scale, float weight,
           Transform& hand) {
  const Vec3 from = UnitOr(grip - pivot, kUp);
  const Vec3 to = UnitOr(wanted - pivot, from);
  const float apart = scale * std::min(Length(grip - pivot), Length(wanted - pivot));
  weight *= Ramp(apart, 0.045F, 0.1F) * Ramp(glm::dot(from, to), -0.6F, 0.1F);
  const Quat turn = Nlerp(kNoRotation, Swing(from, to), weight);
  hand = {pivot + turn * (hand.position - pivot), turn * hand.orientation};
}

// How a wrist must move for an arm to reach it without locking or folding flat.
Vec3 IntoReach(Side side, const Vec3& wrist, const Proportions& proportions, BodyPose& body) {
  SolveShoulder(side, wrist, proportions, body);
  const LimbCircle arm(proportions.arms[side], body.position[OnSide(Bone::kUpperArmL, side)],
                       wrist);
  return arm.root + arm.axis * std::min(arm.distance, 0.99F * proportions.arms[side].length()) -
         wrist;
}

}  // namespace

bool TwoHands::WantsToHold(const ArmScene& scene, const SecondHand& rule, const HandOrders& orders,
                           float distance) const {
  const Side second = Opposite(main_);
  if (orders.pinned || scene.equipped.held[second]) return false;
  const bool tracked = scene.targets.hand_sources[second] != HandSource::kNone;
  switch (rule.rule) {
    case HoldRule::kAlways:
      return true;
    case HoldRule::kNear:
      // A hand on an item is often hidden from the headset.
      if (!tracked) return holding_;
      return distance <= (holding_ ? rule.release_distance : rule.take_distance);
    case HoldRule::kSqueeze:
      return holding_ ? orders.squeeze > kSlackSqueeze
                      : orders.squeeze > kFirmSqueeze && tracked && distance <= rule.take_distance;
  }
  return false;
}

void TwoHands::Lead(const ArmScene& scene, const std::array<HandOrders, 2>& orders, BodyPose& body,
                    std::array<ArmGoal, 2>& goals) {
  const float step = std::exchange(started_, true) ? scene.targets.seconds / kTakeHoldSeconds : 1;
  const auto offers = [&](Side side) {
    return scene.equipped.held[side] && scene.equipped.held[side]->second_hand;
  };
  if (closeness_ == 0 && !offers(main_)) main_ = Opposite(main_);
  const Side second = Opposite(main_);
  const std::optional<Held>& held = scene.equipped.held[main_];
  if (!held || !held->second_hand) {
    holding_ = false;
    closeness_ = std::max(closeness_ - step, 0.0F);
    return;
  }
  const Mount& other = held->second_mount;
  main_from_second_ = held->mount.BoneFrom(held->mount.socket_from_item, scene.scale) *
                      Inverse(other.BoneFrom(other.socket_from_item, scene.scale));
  Transform& hand = goals[main_].hand;
  const Vec3 grip = hand * (main_from_second_ * HandleOf(other, scene.scale));
  const Vec3 palm = goals[second].hand * HandleOf(other, scene.scale);
  const Vec3 pivot = hand * HandleOf(held->mount, scene.scale);
  const bool free = !orders[main_].pinned && !orders[main_].follows_item;
  Transform steered = hand;
  if (held->second_hand->steers && free) {
    Steer(pivot, grip, palm, scene.scale, scene.targets.hands[second].weight(), steered);
  }
  const Vec3 held_grip =
      holding_ ? steered * (main_from_second_ * HandleOf(other, scene.scale)) : grip;
  holding_ = WantsToHold(scene, *held->second_hand, orders[second],
                         scene.scale * Length(palm - held_grip));
  closeness_ = Clamp(closeness_ + (holding_ ? step : -step), 0, 1);
  main_is_pinned_ = orders[main_].pinned;
  if (closeness_ == 0) return;
  hand = Blend(hand, steered, Ramp(closeness_, 0, 1));
  BringIntoReach(scene.proportions, body, hand);
}

// Neither arm may be left short, so the item comes to where both reach it.
void TwoHands::BringIntoReach(const Proportions& proportions, BodyPose& body,
                              Transform& hand) const {
  if (main_is_pinned_) return;
  Transform nearer = hand;
  for (int pass = 0; pass < 6; ++pass) {
    nearer.position += IntoReach(main_, nearer.position, proportions, body);
    const Vec3 more =
        IntoReach(Opposite(main_), (nearer * main_from_second_).position, proportions, body);
    nearer.position += more;
    if (Length(more) < 1e-4F) break;
  }
  hand.position = Lerp(hand.position, nearer.position, Ramp(closeness_, 0, 1));
  SolveShoulder(main_, hand.position, proportions, body);
}

void TwoHands::Follow(const ArmScene& scene, BodyPose& body, std::array<ArmGoal, 2>& goals) const {
  if (closeness_ == 0) return;
  BringIntoReach(scene.proportions, body, goals[main_].hand);
  const Side second = Opposite(main_);
  const Transform on_grip =
      PlaceOf(main_, goals[main_], scene.proportions, body).hand * main_from_second_;
  Transform& hand = goals[second].hand;
  hand = Blend(hand, on_grip, Ramp(closeness_, 0, 1));
  SolveShoulder(second, hand.position, scene.proportions, body);
}

}  // namespace sinew
