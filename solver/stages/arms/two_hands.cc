#include "solver/stages/arms/two_hands.h"

#include <utility>

#include "solver/stages/arms/shoulders.h"

namespace sinew {
namespace {

constexpr float kTakeHoldSeconds = 0.2F;
// A squeeze takes hold above the first and lets go below the second, so that it cannot flutter.
constexpr float kFirmSqueeze = 0.6F;
constexpr float kSlackSqueeze = 0.35F;
// Steering fades in as the grips come this far apart, in metres, and as the cosine between the item
// and the second hand's direction rises through this range.
constexpr std::array<float, 2> kSteeringSpans = {0.045F, 0.1F};
constexpr std::array<float, 2> kSteeringCosines = {-0.6F, 0.1F};
constexpr float kComfortableReach = 0.99F;  // In arm lengths; short of a locked elbow.
constexpr int kReachPasses = 6;
constexpr float kReached = 1e-4F;  // Metres.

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
  weight *= Ramp(apart, kSteeringSpans[0], kSteeringSpans[1]) *
            Ramp(glm::dot(from, to), kSteeringCosines[0], kSteeringCosines[1]);
  const Quat turn = Nlerp(kNoRotation, Swing(from, to), weight);
  hand = {pivot + turn * (hand.position - pivot), turn * hand.orientation};
}

// How a wrist must move for an arm to reach it without locking or folding flat.
Vec3 IntoReach(Side side, const Vec3& wrist, const Proportions& proportions, BodyPose& body) {
  SolveShoulder(side, wrist, Vec3(0), proportions, body);
  const LimbCircle arm(proportions.arms[side], body.position[OnSide(Bone::kUpperArmL, side)],
                       wrist);
  return arm.root +
         arm.axis * std::min(arm.distance, kComfortableReach * proportions.arms[side].length()) -
         wrist;
}

}  // namespace

bool TwoHands::WantsToHold(const ArmScene& scene, const SecondHand& rule, float distance) const {
  const Side second = Opposite(main_);
  const HandOrders& orders = scene.orders[second];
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

HandClaims TwoHands::Claims(const ArmScene& scene) const {
  HandClaims claims;
  for (const Side side : kSides) {
    const Target& target = scene.targets.hands[side];
    claims[side] = {target.pose(), target.weight(), scene.orders[side].pinned};
  }
  if (closeness_ == 0) return claims;
  const float share = Ramp(closeness_, 0, 1);
  HandClaim& second = claims[Opposite(main_)];
  const float on_grip = share * claims[main_].weight;
  second.weight = second.weight * (1 - share) + on_grip;
  if (on_grip > 0)
    second.hand =
        Blend(second.hand, claims[main_].hand * unsteered_from_second_, on_grip / second.weight);
  return claims;
}

void TwoHands::Lead(const ArmScene& scene, BodyPose& body, std::array<Transform, 2>& hands) {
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
    free_second_ = hands[second];
    return;
  }
  const Mount& other = held->second_mount;
  main_from_second_ = held->mount.BoneFrom(held->mount.socket_from_item, scene.scale) *
                      Inverse(other.BoneFrom(other.socket_from_item, scene.scale));
  Transform& hand = hands[main_];
  const Vec3 grip = hand * (main_from_second_ * HandleOf(other, scene.scale));
  const Vec3 palm = hands[second] * HandleOf(other, scene.scale);
  const Vec3 pivot = hand * HandleOf(held->mount, scene.scale);
  const bool free = !scene.orders[main_].pinned && !scene.orders[main_].follows_item;
  Transform steered = hand;
  if (held->second_hand->steers && free) {
    Steer(pivot, grip, palm, scene.scale, scene.targets.hands[second].weight(), steered);
  }
  const Vec3 held_grip =
      holding_ ? steered * (main_from_second_ * HandleOf(other, scene.scale)) : grip;
  holding_ = WantsToHold(scene, *held->second_hand, scene.scale * Length(palm - held_grip));
  closeness_ = Clamp(closeness_ + (holding_ ? step : -step), 0, 1);
  if (closeness_ == 0) return;
  const float share = Ramp(closeness_, 0, 1);
  steered = Blend(hand, steered, share);
  unsteered_from_second_ = Inverse(hand) * steered * main_from_second_;
  hand = steered;
  BringIntoReach(scene, body, hand);
  free_second_ = hands[second];
  hands[second] = Blend(free_second_, hand * main_from_second_, share);
}

// An item that no device or pin holds in place comes to where both arms reach it.
void TwoHands::BringIntoReach(const ArmScene& scene, BodyPose& body, Transform& hand) const {
  if (scene.orders[main_].pinned) return;
  const float held = scene.orders[main_].follows_item || scene.settings.move_tracked_hands
                         ? 0
                         : scene.targets.hands[main_].weight();
  if (held == 1) return;
  Transform nearer = hand;
  for (int pass = 0; pass < kReachPasses; ++pass) {
    nearer.position += IntoReach(main_, nearer.position, scene.proportions, body);
    const Vec3 more =
        IntoReach(Opposite(main_), (nearer * main_from_second_).position, scene.proportions, body);
    nearer.position += more;
    if (Length(more) < kReached) break;
  }
  hand.position = Lerp(hand.position, nearer.position, Ramp(closeness_, 0, 1) * (1 - held));
  SolveShoulder(main_, hand.position, Vec3(0), scene.proportions, body);
}

void TwoHands::Follow(const ArmScene& scene, BodyPose& body, std::array<ArmGoal, 2>& goals) const {
  if (closeness_ == 0) return;
  BringIntoReach(scene, body, goals[main_].hand);
  const Transform on_grip =
      PlaceOf(main_, goals[main_], scene.proportions, body).hand * main_from_second_;
  goals[Opposite(main_)].hand = Blend(free_second_, on_grip, Ramp(closeness_, 0, 1));
}

}  // namespace sinew
