#include "solver/stages/arms/head_lean.h"

#include <utility>

#include "solver/stages/arms/obstacles.h"
#include "solver/stages/arms/shoulders.h"

namespace sinew {
namespace {

// Time constants: the head dodges quickly, and comes back at leisure.
constexpr float kLeaningSeconds = 0.05F;
constexpr float kRightingSeconds = 0.25F;
constexpr float kUpright = 1e-4F;  // Radians.
// A hand is overhead from the head's middle up to this many times that height over the neck.
constexpr float kOverhead = 1.7F;
constexpr float kSwivelTried = 0.7F;  // Radians either way, which the elbow would do first.
constexpr float kLeanGain = 1.3F;     // An arm meets the head below its middle, on a shorter lever.

// The lean that would free an arm that no swivel frees.
float LeanFor(Side side, const ArmScene& scene, const HandClaim& claim, BodyPose& body) {
  const Capsule head = Placed(JointOf(body, Bone::kHead), scene.equipped.capsules[BodyPart::kHead]);
  const Vec3& neck = body.position[Bone::kNeck];
  const float lever = std::max(Length(Lerp(head.start, head.end, 0.5F) - neck), 0.01F);
  const float height = glm::dot(claim.hand.position - neck, AxisY(body.turn[Bone::kUpperChest]));
  const float overhead = claim.weight * Ramp(height, lever, kOverhead * lever);
  if (overhead == 0) return 0;
  SolveShoulder(side, claim.hand.position, Vec3(0), scene.proportions, body);
  float least = lever;
  for (const float swivel : {0.0F, -kSwivelTried, kSwivelTried}) {
    const ArmPlace arm =
        PlaceOf(side, {claim.hand, Swivelled({1, 0}, swivel)}, scene.proportions, body);
    const auto [upper, lower] = ArmCapsules(scene.equipped.arms[side], arm, scene.settings.margin);
    least = std::min(least, -std::min(Gap(upper, head), Gap(lower, head)));
  }
  return Outward(side) * overhead * kLeanGain * std::max(least, 0.0F) / lever;
}

}  // namespace

void HeadLean::Solve(const ArmScene& scene, const HandClaims& hands, BodyPose& body) {
  const Avoidance& settings = scene.settings;
  const float allowed =
      settings.max_head_lean * (settings.lean_tracked_head ? 1 : 1 - scene.targets.head_weight);
  float wanted = 0;
  if (allowed > 0 && !settings.disabled && scene.equipped.capsules[BodyPart::kHead].radius > 0) {
    for (const Side side : kSides) wanted += LeanFor(side, scene, hands[side], body);
    wanted = Clamp(wanted, -allowed, allowed);
  }
  const float time_constant =
      std::abs(wanted) > std::abs(lean_) ? kLeaningSeconds : kRightingSeconds;
  lean_ = Lerp(lean_, wanted,
               std::exchange(started_, true) ? Approach(scene.targets.seconds / time_constant) : 1);
  if (wanted == 0 && std::abs(lean_) < kUpright) lean_ = 0;
  if (lean_ == 0) return;
  const Quat lean = SmallTurn(AxisZ(body.turn[Bone::kUpperChest]) * lean_);
  body.turn[Bone::kHead] = lean * body.turn[Bone::kHead];
  if (!scene.proportions.present[Bone::kNeck]) return;
  body.turn[Bone::kNeck] = lean * body.turn[Bone::kNeck];
  body.position[Bone::kHead] = JointOf(body, Bone::kNeck) * scene.proportions.offset[Bone::kHead];
}

}  // namespace sinew
