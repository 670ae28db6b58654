#include "solver/stages/body/reach_lean.h"

#include "solver/frame/spine.h"
#include "solver/frame/two_bone.h"

namespace sinew {
namespace {

// Tuned on motion capture worn by avatars with short arms.
constexpr float kLeanReach = 0.15F;     // In eye heights; a hand further out is not leant for.
constexpr float kLeanDamping = 0.065F;  // In eye heights, for a reach along the trunk's levers.

}  // namespace

void LeanIntoReach(const Targets& targets, const HandClaims& hands, const Proportions& proportions,
                   BodyPose& body) {
  const Vec3 neck_lever = body.position[Bone::kNeck] - body.position[Bone::kHead];
  const float damping = Square(kLeanDamping * proportions.eye_height);
  Vec3 neck_turn{0};
  Vec3 chest_turn{0};
  for (const Side side : kSides) {
    const HandClaim& hand = hands[side];
    if (hand.weight == 0) continue;
    const Vec3 shoulder = RestingShoulder(side, proportions, body);
    const Vec3 reach = hand.hand.position - shoulder;
    const float distance = Length(reach);
    const float strain = ReachStrain(distance * targets.reach_scale, proportions.arms[side]);
    if (strain <= 0) continue;
    const Vec3 direction = reach * (1 / distance);
    const Vec3 by_neck = glm::cross(neck_lever, direction);
    const Vec3 by_chest = glm::cross(shoulder - body.position[Bone::kNeck], direction);
    const float share = hand.weight * UnlessFar(strain, kLeanReach * proportions.eye_height) /
                        (glm::dot(by_neck, by_neck) + glm::dot(by_chest, by_chest) + damping);
    neck_turn += by_neck * share;
    chest_turn += by_chest * share;
  }
  if (chest_turn == Vec3(0)) return;
  chest_turn *= 1 - targets.tracker(Tracker::kChest).weight();
  body.turn[Bone::kNeck] = SmallTurn(neck_turn) * body.turn[Bone::kNeck];
  Bone bone = Bone::kSpine;
  for (const float share : proportions.spine_share) {
    if (share > 0) body.turn[bone] = SmallTurn(chest_turn * share) * body.turn[bone];
    bone = Above(bone);
  }
}

}  // namespace sinew
