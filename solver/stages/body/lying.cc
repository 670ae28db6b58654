#include "solver/stages/body/lying.h"

#include <utility>

#include "solver/stages/body/carry_over.h"

namespace sinew {
namespace {

// Heights of the eyes, in standing ones.
constexpr float kChairEyes = 0.7F;
constexpr float kBedEyes = 0.57F;  // Lying on a high one.
constexpr float kSquattingEyes = 0.55F;
constexpr float kFloorSeatEyes = 0.48F;
constexpr float kLyingEyes = 0.12F;
// The head's travel, in eye heights.
constexpr float kTellingTravel = 0.04F;
constexpr float kLongestTravel = 0.2F;
constexpr float kTravelPerDrop = 3;
constexpr float kHeadSay = 0.3F;  // In the way that the body lies, beside the travel's 1.
// Cosines of the head's tilt, backward or aside.
constexpr float kLookingUp = 0.8F;
constexpr float kTippedOver = 0.45F;
// Sines of how far a face or a belly is turned down, between which it stops lying on its side.
constexpr float kOnSide = 0.15F;
constexpr float kFaceDown = 0.5F;
// Eye heights below the eyes. A sitter who looks up has hands that far down; a sleeper cannot.
constexpr float kSitterHands = 0.26F;
constexpr float kSleeperHands = 0.14F;
constexpr float kPillowShare = 0.5F;  // Of the head's slope that the trunk has too.
constexpr float kLeastSlope = 0.08F;  // Keeps the hips under the head.
constexpr float kBellyUpBias = 0.9F;  // A head turns aside further than its trunk.
// Cosines between a part of the proposed trunk and the lying one.
constexpr float kAgrees = 0.94F;
constexpr float kDisagrees = 0.8F;
// Eye heights over the eyes, which are in front of the spine. Higher hips are never kept.
constexpr float kSlopingHips = -0.085F;
constexpr float kLevelHips = -0.055F;
constexpr float kLimpAnkle = Degrees(35);
constexpr float kLyingToes = 0.95F;     // Leg lengths from the hips.
constexpr float kLyingHips = 0.13F;     // Leg lengths over what they lie on.
constexpr float kSlopingTrunk = 0.65F;  // Sines: a trunk that slopes less needs a bed under it.
constexpr float kLevelTrunk = 0.35F;
constexpr float kFastestBed = 1.2F;  // Leg lengths a second, at which legs are lifted onto it.

// How surely a head that is tipped over lies on something.
float TippedShare(const Targets& targets, float eye_height) {
  const Vec3 crown = AxisY(targets.eyes.orientation);
  float hands_below = 0;
  for (const Target& hand : targets.hands) {
    hands_below =
        std::max(hands_below, hand.weight() * (targets.eyes.position - hand.pose().position).y);
  }
  return Ramp(targets.EyesOverFloor() / eye_height, kChairEyes, kBedEyes) *
         Ramp(crown.y, kLookingUp, kTippedOver) *
         Ramp(hands_below / eye_height, kSitterHands, kSleeperHands);
}

// A straight trunk that rises toward `headward` by the sine `slope`, and legs along the floor.
Proposal Reclining(const Quat& head, const Vec3& headward, float slope, Proposal proposal) {
  const Vec3 up = headward * std::sqrt(1 - Square(slope)) + kUp * slope;
  const Vec3 supine = headward * slope - kUp * std::sqrt(1 - Square(slope));
  const Vec3 back = UnitOr(Perpendicular(AxisZ(head) + supine * kBellyUpBias, up), supine);
  const Quat trunk = FromAxes(glm::cross(up, back), up, back);
  proposal.pelvis = proposal.waist = proposal.chest = trunk;
  proposal.neck = Nlerp(trunk, head, 0.5F);
  for (FootProposal& foot : proposal.feet) {
    foot = {.toe = headward * -kLyingToes,
            .turn = Swing(up, headward) * trunk * AboutX(-kLimpAnkle),
            .swing = 1};
  }
  return proposal;
}

}  // namespace

void Recline::Lay(const Targets& targets, const Proportions& proportions, Proposal& proposal) {
  const float eyes = targets.EyesOverFloor() / proportions.eye_height;
  const Quat& head = targets.eyes.orientation;
  const float face_up = Ramp(AxisZ(head).y, kFaceDown, kOnSide);
  const float near_floor = Ramp(eyes, kSquattingEyes, kFloorSeatEyes) * face_up;
  // Only a head that sinks is going to lie down; one that keeps its height is crawling or rocking.
  const float sunk = std::max(0.0F, std::exchange(eyes_, eyes) - eyes);
  const Vec3 step = NoLongerThan(proposal.velocity * (targets.seconds / proportions.eye_height),
                                 kTravelPerDrop * sunk);
  gone_ = NoLongerThan(gone_ + step, kLongestTravel * near_floor);
  if (eyes >= kChairEyes) return;

  const Vec3 crown = AxisY(head);
  const Vec3 behind = UnitOr(Level(crown) - Facing(head) * std::max(0.0F, crown.y), -Facing(head));
  const float tipped = TippedShare(targets, proportions.eye_height) * face_up;
  const float gone_back = Ramp(glm::dot(gone_, behind), 0, kTellingTravel);
  float share = std::max(tipped, gone_back) * (1 - targets.tracker(Tracker::kHips).weight());
  if (share == 0) return;

  const float on_floor = Clamp((eyes - kLyingEyes) / (kFloorSeatEyes - kLyingEyes), kLeastSlope, 1);
  const float slope = Lerp(on_floor, Clamp(kPillowShare * crown.y, kLeastSlope, on_floor), tipped);
  const Vec3 headward =
      UnitOr(UnitOr(gone_, behind) * (gone_back * (1 - tipped)) + behind * kHeadSay, behind);
  const Proposal lying = Reclining(head, headward, slope, proposal);
  const Vec3 hips = PersonHips(head, proposal);
  float in_line = 1;
  for (const Quat& turn : {proposal.pelvis, proposal.waist, proposal.chest}) {
    in_line = std::min(in_line, glm::dot(AxisY(turn), AxisY(lying.chest)));
  }
  share *= std::max(Ramp(in_line, kAgrees, kDisagrees), Ramp(hips.y, kSlopingHips, kLevelHips));
  for (const auto turn : {&Proposal::pelvis, &Proposal::waist, &Proposal::chest, &Proposal::neck}) {
    proposal.*turn = Nlerp(proposal.*turn, lying.*turn, share);
  }
  for (const Side side : kSides)
    proposal.feet[side] = Mix(proposal.feet[side], lying.feet[side], share);
}

std::array<Ground, 2> Bed::Support(const Targets& targets, const Proportions& proportions,
                                   const BodyPose& body) {
  const Vec3& hips = body.position[Bone::kHips];
  const float slope = std::abs(UnitOr(body.position[Bone::kNeck] - hips, kUp).y);
  const float lying = Ramp(slope, kSlopingTrunk, kLevelTrunk) *
                      Ramp(AxisZ(body.turn[Bone::kUpperChest]).y, kFaceDown, kOnSide) *
                      Ramp(targets.EyesOverFloor() / proportions.eye_height, kChairEyes, kBedEyes);
  const float wanted =
      lying * std::max(0.0F, hips.y - targets.Floor() - kLyingHips * proportions.leg_length);
  const float most = kFastestBed * proportions.leg_length * targets.seconds;
  const float before = height_.value_or(wanted);
  const float height = height_.emplace(before + Clamp(wanted - before, -most, most));
  std::array<Ground, 2> support = targets.ground;
  for (const Side side : kSides) {
    support[side].height += height * (1 - targets.tracker(Tracker::kLeftFoot, side).weight());
  }
  return support;
}

}  // namespace sinew
