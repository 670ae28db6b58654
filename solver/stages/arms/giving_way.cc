#include "solver/stages/arms/giving_way.h"

#include <utility>

#include "solver/stages/arms/shoulders.h"

namespace sinew {
namespace {

constexpr int kLegPasses = 4;
constexpr float kWidestKnee = 1;
constexpr float kKneeSpeed = 2.5F;
constexpr float kHipsSpeed = 0.5F;  // Metres a second.
// How far the hips move, in leg lengths.
constexpr float kHipsForThigh = 0.07F;
constexpr float kHipsForPin = 0.45F;
constexpr float kLeastContact = 5e-4F;

// The way that a knee swings, to the right, with a length of 1 for a leg folded square.
Vec3 KneeSwing(Side side, const Proportions& proportions, const BodyPose& body) {
  const Vec3 hip = body.position[OnSide(Bone::kUpperLegL, side)];
  const Vec3 axis = UnitOr(body.position[OnSide(Bone::kFootL, side)] - hip, -kUp);
  return glm::cross(axis, body.position[OnSide(Bone::kLowerLegL, side)] - hip) *
         (1 / proportions.legs[side].upper);
}

// The lean that would free an arm that no swivel frees.
float LeanFor(Side side, const ArmScene& scene, ArmGoal goal, const Obstacles& obstacles,
              const BodyPose& body) {
  const Quat& chest = body.turn[Bone::kUpperChest];
  const Capsule head = obstacles.At(BodyPart::kHead);
  const float lever =
      std::max(Length(Lerp(head.start, head.end, 0.5F) - body.position[Bone::kNeck]), 0.01F);
  const float height = glm::dot(goal.hand.position - body.position[Bone::kNeck], AxisY(chest));
  const float overhead = Ramp(height, lever, 1.7F * lever);
  if (overhead == 0) return 0;
  const glm::vec2 aimed = goal.swivel;
  float least = lever;
  for (const float swivel : {0.0F, -0.7F, 0.7F}) {
    goal.swivel = Swivelled(aimed, swivel);
    const auto [upper, lower] =
        ArmCapsules(scene.equipped.arms[side], PlaceOf(side, goal, scene.proportions, body),
                    scene.settings.margin);
    least = std::min(least, -std::min(Gap(upper, head), Gap(lower, head)));
  }
  return Outward(side) * overhead * 1.3F * std::max(least, 0.0F) / lever;
}

}  // namespace

PartSet EstimatedLegs(const Targets& targets) {
  PartSet parts = 0;
  for (const Side side : kSides) {
    if (!targets.tracker(Tracker::kLeftKnee, side).present()) parts |= LegParts(side);
  }
  return parts;
}

void GivingWay::LeanHead(const ArmScene& scene, const std::array<ArmGoal, 2>& goals,
                         const Obstacles& obstacles, BodyPose& body) {
  const float allowed = scene.settings.max_head_lean *
                        (scene.settings.lean_tracked_head ? 1 : 1 - scene.targets.head_weight);
  float wanted = 0;
  if (allowed > 0 && obstacles.Solid(SetOf(BodyPart::kHead)) != 0) {
    for (const Side side : kSides) wanted += LeanFor(side, scene, goals[side], obstacles, body);
    wanted = Clamp(wanted, -allowed, allowed);
  }
  const float time_constant = std::abs(wanted) > std::abs(lean_) ? 0.05F : 0.25F;
  lean_ += (wanted - lean_) * Approach(seconds_ / time_constant);
  if (wanted == 0 && std::abs(lean_) < 1e-4F) lean_ = 0;
  if (lean_ == 0) return;
  const Quat lean = SmallTurn(AxisZ(body.turn[Bone::kUpperChest]) * lean_);
  body.turn[Bone::kHead] = lean * body.turn[Bone::kHead];
  if (!scene.proportions.present[Bone::kNeck]) return;
  body.turn[Bone::kNeck] = lean * body.turn[Bone::kNeck];
  body.position[Bone::kHead] =
      body.position[Bone::kNeck] + body.turn[Bone::kNeck] * scene.proportions.offset[Bone::kHead];
}

void GivingWay::Repose(const ArmScene& scene, const std::array<ArmGoal, 2>& goals,
                       const Vec3& hips_step, BodyPose& body) const {
  const bool hips_move = hips_step != Vec3(0);
  if (hips_move) ShiftHips(hips_step, scene.proportions, body);
  for (const Side side : kSides) {
    if (hips_move) SolveShoulder(side, goals[side].hand.position, scene.proportions, body);
    if (!hips_move && knees_[side] == 0 && last_knees_[side] == 0) continue;
    const Vec3 nudge = AxisX(body.turn[Bone::kHips]) * knees_[side];
    stance_->SolveLegAgain(side, nudge, scene.targets, scene.proportions, body);
  }
}

bool GivingWay::MoveHips(const ArmScene& scene, const std::array<ArmGoal, 2>& goals,
                         const Vec3& step, float limit, BodyPose& body) {
  // The trunk bends; it does not shorten.
  const Vec3 spine = UnitOr(body.position[Bone::kHead] - body.position[Bone::kHips], kUp);
  const Vec3 before = hips_;
  const Vec3 tried = NoLongerThan(before + glm::conjugate(pelvis_) * Perpendicular(step, spine),
                                  std::max(limit * scene.proportions.leg_length, Length(before)));
  hips_ = last_hips_ + NoLongerThan(tried - last_hips_, kHipsSpeed * seconds_);
  Repose(scene, goals, pelvis_ * (hips_ - before), body);
  return Length(hips_ - before) > kLeastContact / 4;
}

// The knee swings aside if that helps, and the hips do the rest.
bool GivingWay::MoveLeg(const ArmScene& scene, const std::array<ArmGoal, 2>& goals,
                        const Contact& contact, BodyPose& body) {
  const auto side = static_cast<Side>(static_cast<int>(contact.part) % 2);
  const bool is_thigh = contact.part < BodyPart::kCalfL;
  const Limb& leg = scene.proportions.legs[side];
  const Vec3 knee = body.position[OnSide(Bone::kLowerLegL, side)];
  const Vec3 bone = body.position[OnSide(is_thigh ? Bone::kUpperLegL : Bone::kFootL, side)] - knee;
  const float from_knee = Clamp(glm::dot(contact.point - knee, bone) / glm::dot(bone, bone), 0, 1);
  const float gain = -glm::dot(KneeSwing(side, scene.proportions, body), contact.normal) *
                     (1 - from_knee) * leg.upper;

  const float before = knees_[side];
  const float tried = before + contact.depth * gain / (Square(gain) + Square(0.12F * leg.upper));
  knees_[side] =
      Clamp(Clamp(tried, -kWidestKnee, kWidestKnee), last_knees_[side] - kKneeSpeed * seconds_,
            last_knees_[side] + kKneeSpeed * seconds_);
  const float knee_moved = (knees_[side] - before) * gain;
  const float hips_share = is_thigh ? 0.5F + 0.5F * from_knee : 0;
  const float left = (contact.depth - knee_moved) * hips_share / (Square(hips_share) + 0.02F);
  const float freedom = 1 - scene.targets.tracker(Tracker::kHips).weight();
  const bool hips_moved =
      MoveHips(scene, goals, contact.normal * (-left * freedom), kHipsForThigh, body);
  return hips_moved || knee_moved > kLeastContact / 4;
}

void GivingWay::MakeRoom(const ArmScene& scene, const Stance& stance,
                         const std::array<ArmGoal, 2>& goals, BodyPose& body,
                         Obstacles& obstacles) {
  seconds_ = std::exchange(started_, true) ? scene.targets.seconds : 10;
  stance_ = &stance;
  last_knees_ = knees_;
  last_hips_ = std::exchange(hips_, Eased(hips_, kHipsSpeed / 2, seconds_));
  pelvis_ = body.turn[Bone::kHips];
  for (float& knee : knees_) knee = Eased(knee, kKneeSpeed / 2, seconds_);
  Repose(scene, goals, pelvis_ * hips_, body);
  LeanHead(scene, goals, obstacles, body);
  if (lean_ != 0 || hips_ != Vec3(0) || knees_ != std::array<float, 2>{}) obstacles.PlaceBody(body);

  if (scene.equipped.is_guessed) return;
  const PartSet legs = EstimatedLegs(scene.targets);
  for (const Side side : kSides) {
    if (scene.targets.hand_sources[side] == HandSource::kNone) continue;
    const LimbCircle arm(scene.proportions.arms[side],
                         body.position[OnSide(Bone::kUpperArmL, side)], goals[side].hand.position);
    const Transform wrist{arm.end(), goals[side].hand.orientation};
    for (const Capsule& part : {scene.equipped.capsules[OnSide(BodyPart::kHandL, side)],
                                scene.equipped.fingertips[side]}) {
      if (part.radius == 0) continue;
      Probe probe{Placed(wrist, part), obstacles.Solid(legs)};
      probe.capsule.radius += scene.settings.margin + kLeastContact;
      for (int pass = 0; pass < kLegPasses; ++pass) {
        const Overlap overlap = obstacles.Find(probe);
        if (overlap.depth < kLeastContact) break;
        const bool moved = MoveLeg(scene, goals, obstacles.ContactOf(probe.capsule, overlap), body);
        obstacles.PlaceBody(body);
        if (!moved) break;
      }
    }
  }
}

bool GivingWay::BackAway(const ArmScene& scene, const std::array<ArmGoal, 2>& goals,
                         const Contact& contact, BodyPose& body, Obstacles& obstacles) {
  const PartSet movable = kTrunkSlices | LegParts(kLeft) | LegParts(kRight);
  if (contact.depth < kLeastContact || (SetOf(contact.part) & movable) == 0) return false;
  // The head stays, so a part near it moves less than the hips do.
  const Vec3 trunk = body.position[Bone::kHips] - body.position[Bone::kHead];
  const float share = glm::dot(contact.point - body.position[Bone::kHead], trunk) /
                      (glm::dot(trunk, trunk) + kTinySquare);
  const float distance = contact.depth / Clamp(share, 0.45F, 1);
  const bool moved = MoveHips(scene, goals, contact.normal * -distance, kHipsForPin, body);
  obstacles.PlaceBody(body);
  return moved;
}

}  // namespace sinew
