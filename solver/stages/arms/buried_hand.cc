#include "solver/stages/arms/buried_hand.h"

#include <utility>

namespace sinew {
namespace {

// The share of its radius that a hand keeps above the skin. It may press in by the rest, as flesh
// does, so that a hand that only rests on the body is never moved.
constexpr float kVisibleShare = 0.2F;
// Past the depth that bulk explains, the shift fades out over this share of it and these metres.
constexpr float kFadeShare = 0.5F;
constexpr float kFadeDistance = 0.02F;
constexpr int kSurfacingPasses = 4;  // For a hand in the crease between two parts.
constexpr float kOnTheSkin = 5e-4F;  // Metres.
// A hand that is pushed right through comes out on the far side no faster than a hand can move.
constexpr float kFastestSurfacing = 2;        // Metres a second.
constexpr float kSurfacingAcceleration = 60;  // Metres a second squared.

Vec3 WayOut(const Capsule& core, const EquippedRig& equipped, const Obstacles& obstacles) {
  Vec3 way{0};
  float explained = 0;
  for (int pass = 0; pass < kSurfacingPasses; ++pass) {
    const Probe probe{Placed({way}, core), obstacles.Solid(kTrunkAndLegs)};
    const Overlap overlap = obstacles.Find(probe);
    if (overlap.depth < kOnTheSkin) break;
    const Contact contact = obstacles.ContactOf(probe.capsule, overlap);
    way += contact.normal * contact.depth;
    explained = std::max(explained, equipped.excess_girths[contact.part]);
  }
  const float faded = explained * (1 + kFadeShare) + kFadeDistance;
  return NoLongerThan(way, explained * Ramp(Length(way), faded, explained));
}

}  // namespace

Vec3 BuriedHand::Shift(Side side, const Transform& hand, const ArmScene& scene,
                       const Obstacles& obstacles, const BodyPose& body) {
  const Quat& chest = body.turn[Bone::kUpperChest];
  Vec3 wanted{0};
  if (scene.IsTracked(side)) {
    Capsule core = Placed(hand, scene.equipped.capsules[OnSide(BodyPart::kHandL, side)]);
    core.radius *= kVisibleShare;
    const Vec3 way = core.radius > 0 ? WayOut(core, scene.equipped, obstacles) : Vec3(0);
    wanted = glm::conjugate(chest) * NoLongerThan(way, scene.settings.max_hand_shift);
  }
  if (!std::exchange(started_, true)) shift_ = wanted;
  if (wanted == Vec3(0) && Length(shift_) < kOnTheSkin) {
    inertia_ = {};
    return shift_ = Vec3(0);
  }
  shift_ += inertia_.Step(wanted - shift_, scene.targets.seconds, kFastestSurfacing,
                          kSurfacingAcceleration);
  return chest * (shift_ = NoLongerThan(shift_, scene.settings.max_hand_shift));
}

}  // namespace sinew
