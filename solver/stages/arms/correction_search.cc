#include "solver/stages/arms/correction_search.h"

namespace sinew {
namespace {

constexpr int kMostPasses = 6;

// From the natural swivel; positive raises the elbow outward.
constexpr float kLowestSwivel = Degrees(-70);
constexpr float kHighestSwivel = Degrees(110);
constexpr std::array<float, 7> kFirstSwivels = {0, 0.4F, -0.4F, 0.8F, -0.8F, 1.2F, 1.6F};
constexpr float kSwivelCost = 0.01F;  // Metres of overlap that a radian is worth.

// The values below were tuned on seeded goals, for a search that converges without shaking.
// A swivel is used as it moves a contact from this to that many upper arms a radian.
constexpr float kUselessSwivel = 0.04F;
constexpr float kUsefulSwivel = 0.16F;
// Beside a hand that stays, an elbow would be flung out for a contact that is mostly the hand's.
constexpr float kFixedHandReluctance = 5;
constexpr float kWedgedShare = 0.3F;  // An elbow between two contacts leaves the most to the hand.
constexpr float kSwivelApproach = 0.4F;  // Of the way to the furthest swivel, in a pass.
// What first order can be trusted for in a pass: radians, radians and upper arms.
constexpr float kMostSwivelStep = 0.3F;
constexpr float kMostTurnStep = 0.35F;
constexpr float kMostShiftStep = 0.25F;
// These bound the gain of a shift: near full reach, in a crease, and where it hardly helps.
constexpr float kLeastElbowRadius = 0.4F;  // In upper arms.
constexpr float kLeastCreaseShare = 0.15F;
constexpr float kShiftDamping = 0.02F;
// Metres. A turn counts as the shift of a lever's end: for its cost, and to tell progress.
constexpr float kTurnLever = 0.08F;
constexpr float kStuckLever = 0.1F;

}  // namespace

ArmGoal Correction::Applied(ArmGoal goal) const {
  if (swivel != 0) goal.swivel = Swivelled(goal.swivel, swivel);
  if (turn != Vec3(0)) goal.hand.orientation = SmallTurn(turn) * goal.hand.orientation;
  goal.hand.position += shift;
  return goal;
}

CorrectionSearch::CorrectionSearch(const ArmTask& task, const Obstacles& obstacles,
                                   const Proportions& proportions, const BodyPose& body,
                                   const ArmGoal& goal, const StepLimits& limits)
    : task_(task),
      obstacles_(obstacles),
      proportions_(proportions),
      body_(body),
      limits_(limits),
      probe_count_(kArmBones + (task.hand_is_fixed ? 0 : task.carried_count)),
      goal_(goal),
      circle_(task.side, goal.hand.position, proportions, body) {
  goal_.hand.position = circle_.end();
  goal_radius_ = circle_.radius;
  const float aimed = Atan2(goal.swivel.y, goal.swivel.x);
  lowest_swivel_ = std::min(kLowestSwivel - aimed, 0.0F);
  highest_swivel_ = std::max(kHighestSwivel - aimed, 0.0F);
}

Correction CorrectionSearch::Run(const Correction& start) {
  correction_ = start;
  last_swivel_push_ = 0;
  if (correction_.shift != Vec3(0)) ShiftBy(Vec3(0));
  for (int pass = 0; Look() > kNearlyClear && pass < kMostPasses; ++pass) {
    measured_ = correction_;
    for (int probe = 0; probe < probe_count_; ++probe) {
      if (overlaps_[probe].depth <= kNearlyClear / 2) continue;
      const Contact contact = obstacles_.ContactOf(probes_[probe].capsule, overlaps_[probe]);
      probe < kArmBones ? PushBone(probe, contact) : PushCarried(probe, contact);
    }
    if (IsStuck()) break;
  }
  return correction_;
}

float CorrectionSearch::BestSwivel() {
  float best = 0;
  float least = std::numeric_limits<float>::max();
  for (const float swivel : kFirstSwivels) {
    Measure({Clamp(swivel, lowest_swivel_, highest_swivel_)});
    const float cost = overlaps_[0].depth + overlaps_[1].depth + kSwivelCost * std::abs(swivel);
    if (cost < least) best = correction_.swivel;
    least = std::min(least, cost);
  }
  return best;
}

void CorrectionSearch::Measure(const Correction& correction) {
  correction_ = correction;
  Look();
}

Contact CorrectionSearch::BoneContact() const {
  const int bone = overlaps_[0].depth > overlaps_[1].depth ? 0 : 1;
  if (overlaps_[bone].depth <= kNearlyClear) return {};
  return obstacles_.ContactOf(probes_[bone].capsule, overlaps_[bone]);
}

float CorrectionSearch::WholeDepth() {
  if (task_.hand_is_fixed) {
    PlaceCarried();
    obstacles_.Find(std::span(probes_).subspan(kArmBones, task_.carried_count),
                    &overlaps_[kArmBones]);
  }
  return std::ranges::max(overlaps_, {}, &Overlap::depth).depth;
}

// Poses the arm with the correction, and returns its deepest overlap.
float CorrectionSearch::Look() {
  const ArmGoal goal = correction_.Applied(goal_);
  if (correction_.shift != circle_shift_) {
    circle_ = ElbowCircle(task_.side, goal.hand.position, proportions_, body_);
    circle_shift_ = correction_.shift = circle_.end() - goal_.hand.position;
  }
  pole_ = circle_.Pole(goal.swivel);
  tangent_ = circle_.Pole({-goal.swivel.y, goal.swivel.x});
  arm_ = {circle_.root, circle_.Middle(pole_), {circle_.end(), goal.hand.orientation}};
  const auto [upper, lower] = ArmCapsules(task_.girth, arm_, task_.margin);
  probes_[0] = {upper, task_.girth.upper > 0 ? task_.against : 0};
  probes_[1] = {lower, task_.girth.lower > 0 ? task_.against : 0};
  if (!task_.hand_is_fixed) PlaceCarried();
  obstacles_.Find(std::span(probes_).first(probe_count_), overlaps_.data());
  depth_ = 0;
  for (int i = 0; i < probe_count_; ++i) depth_ = std::max(depth_, overlaps_[i].depth);
  return depth_;
}

void CorrectionSearch::PlaceCarried() {
  const glm::mat3 axes = glm::mat3_cast(arm_.hand.orientation);
  const Vec3& wrist = arm_.hand.position;
  for (int i = 0; i < task_.carried_count; ++i) {
    const auto& [capsule, against] = task_.carried[i];
    probes_[kArmBones + i] = {
        {wrist + axes * capsule.start, wrist + axes * capsule.end, capsule.radius}, against};
  }
}

bool CorrectionSearch::IsStuck() const {
  return std::abs(correction_.swivel - measured_.swivel) +
             Length(correction_.turn - measured_.turn) +
             Length(correction_.shift - measured_.shift) / kStuckLever <
         kNearlyClear;
}

// How far the elbow goes along `normal` for each metre that the wrist goes each way.
Vec3 CorrectionSearch::ElbowResponse(const Vec3& normal) const {
  const float near_share = circle_.along / circle_.distance;
  const float axial = glm::dot(normal, circle_.axis);
  const float widening =
      circle_.along /
      std::max(circle_.radius, kLeastElbowRadius * proportions_.arms[task_.side].upper);
  return (normal - circle_.axis * axial) * near_share +
         circle_.axis * ((1 - near_share) * (axial - glm::dot(normal, pole_) * widening)) -
         pole_ * (axial * circle_.radius / circle_.distance);
}

// The swivel does all that it usefully can, which is less as the arm straightens.
void CorrectionSearch::PushBone(int bone, const Contact& contact) {
  const Limb& limb = proportions_.arms[task_.side];
  const float from_elbow =
      Length(contact.point - arm_.elbow) / (bone == 0 ? limb.upper : limb.lower);
  const float sideways = glm::dot(contact.normal, tangent_);
  const float by_swivel = (1 - from_elbow) * circle_.radius * sideways;
  const Vec3 by_shift = ElbowResponse(contact.normal) * (1 - from_elbow) +
                        contact.normal * (bone == 0 ? 0 : from_elbow);
  float depth = contact.depth - by_swivel * (correction_.swivel - measured_.swivel) -
                glm::dot(by_shift, correction_.shift - measured_.shift);
  if (depth <= 0) return;
  const bool wedged = by_swivel * last_swivel_push_ < 0;
  if (!wedged) last_swivel_push_ = by_swivel;
  const float leverage =
      std::abs(by_swivel) / (limb.upper * (task_.hand_is_fixed ? kFixedHandReluctance : 1));
  const float use = (wedged ? kWedgedShare : 1) * Ramp(leverage, kUselessSwivel, kUsefulSwivel);
  if (use > 0) {
    // Never past the swivel that is furthest out, or a contact that stays would make it shake.
    const float furthest = std::abs(Atan2(sideways, glm::dot(contact.normal, pole_)));
    const float most = std::min(kMostSwivelStep, kSwivelApproach * furthest);
    const float tried = correction_.swivel + Clamp(use * depth / by_swivel, -most, most);
    correction_.swivel =
        Clamp(Clamp(tried, lowest_swivel_, highest_swivel_), limits_.from.swivel - limits_.swivel,
              limits_.from.swivel + limits_.swivel);
    depth = (1 - use) * depth + (tried - correction_.swivel) * by_swivel;
  }
  if (!task_.hand_is_fixed) ShiftOut(by_shift, depth);
}

// A blade is turned aside; a hand is moved.
void CorrectionSearch::PushCarried(int probe, const Contact& contact) {
  const Vec3 by_turn = glm::cross(contact.point - arm_.hand.position, contact.normal);
  float depth = contact.depth - glm::dot(by_turn, correction_.turn - measured_.turn) -
                glm::dot(contact.normal, correction_.shift - measured_.shift);
  if (depth <= 0) return;
  if (probe >= kArmBones + kFirstItemProbe && task_.max_turn > 0) {
    const Vec3 before = correction_.turn;
    const Vec3 step = by_turn * (depth / (glm::dot(by_turn, by_turn) + Square(kTurnLever)));
    const Vec3 tried = NoLongerThan(before + NoLongerThan(step, kMostTurnStep), task_.max_turn);
    correction_.turn = limits_.from.turn + NoLongerThan(tried - limits_.from.turn, limits_.turn);
    depth -= glm::dot(by_turn, correction_.turn - before);
  }
  ShiftOut(contact.normal, depth);
}

// In a crease, such as between the thighs, a push goes along the last one's surface.
void CorrectionSearch::ShiftOut(const Vec3& response, float depth) {
  if (depth <= 0) return;
  const Vec3 way = response - last_push_ * std::min(0.0F, glm::dot(response, last_push_));
  const float gain = std::max(glm::dot(way, response),
                              kLeastCreaseShare * glm::dot(response, response) + kShiftDamping);
  last_push_ = UnitOr(response, Vec3(0));
  ShiftBy(NoLongerThan(way * (depth / gain), kMostShiftStep * proportions_.arms[task_.side].upper));
}

void CorrectionSearch::ShiftBy(const Vec3& step) {
  Vec3 tried = NoLongerThan(correction_.shift + step, task_.max_shift);
  if (glm::dot(tried, tried) > Square(task_.slack)) {
    if (target_depth_ < 0) {
      const auto& [hand, against] = task_.carried[0];
      target_depth_ = obstacles_.Find({Placed(goal_.hand, hand), against}).depth;
    }
    tried = NoLongerThan(tried, task_.slack + target_depth_);
  }
  correction_.shift = limits_.from.shift + NoLongerThan(tried - limits_.from.shift, limits_.shift);
}

}  // namespace sinew
