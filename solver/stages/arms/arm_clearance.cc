#include "solver/stages/arms/arm_clearance.h"

#include <limits>

namespace sinew {
namespace {

constexpr int kArmBones = 2;  // The probes before the carried ones.
constexpr int kMostPasses = 6;
constexpr int kFirstFrameRounds = 12;
constexpr float kNearlyClear = 4e-4F;  // Metres.

// From the natural swivel; positive raises the elbow outward.
constexpr float kLowestSwivel = Degrees(-70);
constexpr float kHighestSwivel = Degrees(110);

// How fast a correction may change beyond the motion of the goal, and how fast it shrinks.
constexpr float kSwivelSpeed = 7;  // Radians a second.
constexpr float kTurnSpeed = 8;
constexpr float kShiftSpeed = 2.2F;  // Metres a second.
constexpr float kElbowRadiusSpeed = 0.6F;
constexpr float kEasingShare = 0.35F;

// A turn of the hand costs as much as a shift of this lever's end.
constexpr float kTurnLever = 0.08F;

ArmGoal WithCorrection(ArmGoal goal, const Correction& correction) {
  if (correction.swivel != 0) goal.swivel = Swivelled(goal.swivel, correction.swivel);
  if (correction.turn != Vec3(0))
    goal.hand.orientation = SmallTurn(correction.turn) * goal.hand.orientation;
  goal.hand.position += correction.shift;
  return goal;
}

Correction Rotated(const Quat& turn, const Correction& correction) {
  if (correction.shift == Vec3(0) && correction.turn == Vec3(0)) return correction;
  return {correction.swivel, turn * correction.shift, turn * correction.turn};
}

Correction Eased(const Correction& correction, float seconds) {
  return {sinew::Eased(correction.swivel, kEasingShare * kSwivelSpeed, seconds),
          sinew::Eased(correction.shift, kEasingShare * kShiftSpeed, seconds),
          sinew::Eased(correction.turn, kEasingShare * kTurnSpeed, seconds)};
}

// How far this frame's correction may be from the last one.
struct StepLimits {
  Correction from;
  float swivel = std::numeric_limits<float>::max();
  float shift = std::numeric_limits<float>::max();
  float turn = std::numeric_limits<float>::max();
};

// One frame's search for a correction, by projecting out of one contact after another.
class CorrectionSearch {
 public:
  CorrectionSearch(const ArmTask& task, const Obstacles& obstacles, const Proportions& proportions,
                   const BodyPose& body, const ArmGoal& goal, const StepLimits& limits)
      : task_(task),
        obstacles_(obstacles),
        proportions_(proportions),
        body_(body),
        limits_(limits),
        goal_(goal),
        circle_(task.side, goal.hand.position, proportions, body) {
    goal_.hand.position = circle_.end();
    goal_radius_ = circle_.radius;
    const float wanted_angle = Atan2(goal.swivel.y, goal.swivel.x);
    lowest_swivel_ = std::min(kLowestSwivel - wanted_angle, 0.0F);
    highest_swivel_ = std::max(kHighestSwivel - wanted_angle, 0.0F);
  }

  Correction Run(const Correction& start) {
    correction_ = start;
    last_swivel_push_ = 0;
    if (correction_.shift != Vec3(0)) ShiftBy(Vec3(0));
    for (int pass = 0; Look() > kNearlyClear && pass < kMostPasses; ++pass) {
      measured_ = correction_;
      for (int probe = 0; probe < kArmBones + task_.carried_count; ++probe) {
        if (overlaps_[probe].depth <= kNearlyClear / 2) continue;
        const Contact contact = obstacles_.ContactOf(probes_[probe].capsule, overlaps_[probe]);
        probe < kArmBones ? PushBone(probe, contact) : PushCarried(probe, contact);
      }
      if (IsStuck()) break;
    }
    return correction_;
  }

  // Poses the arm with `correction`, and returns its deepest overlap.
  float DepthWith(const Correction& correction) {
    correction_ = correction;
    return Look();
  }

  // With no last frame to go by, the elbow starts on the better side of the body.
  float BestSwivel() {
    float best = 0;
    float least = std::numeric_limits<float>::max();
    for (const float swivel : {0.0F, 0.4F, -0.4F, 0.8F, -0.8F, 1.2F, 1.6F}) {
      correction_ = {Clamp(swivel, lowest_swivel_, highest_swivel_)};
      Look();
      const float cost = overlaps_[0].depth + overlaps_[1].depth + 0.01F * std::abs(swivel);
      if (cost < least) best = correction_.swivel;
      least = std::min(least, cost);
    }
    return best;
  }

  // Near full reach an elbow leaps for a small shift of the hand, so there the shift is held back.
  // `last` is the last frame's radius, and `most` how far it may change.
  ElbowRadius LimitElbowRadius(const ElbowRadius& last, float most, Correction& correction) {
    if (correction.shift == Vec3(0) && last.added == 0) return {goal_radius_, 0};
    const Limb& limb = proportions_.arms[task_.side];
    const LimbCircle circle(limb, circle_.root, goal_.hand.position + correction.shift);
    const float followed = goal_radius_ + last.added;
    const float slow = Clamp(Clamp(circle.radius, followed - most, followed + most),
                             last.radius - 2 * most, last.radius + 2 * most);
    const float straightness = Ramp(circle.distance / limb.length(), 0.75F, 0.85F);
    if (slow == circle.radius || straightness == 0) {
      return {circle.radius, correction.shift == Vec3(0) ? 0 : circle.radius - goal_radius_};
    }
    const float radius =
        Clamp(Lerp(circle.radius, slow, straightness), 0, std::min(limb.upper, limb.lower));
    const float distance = std::sqrt(Square(limb.upper) - Square(radius)) +
                           std::sqrt(Square(limb.lower) - Square(radius));
    correction.shift = circle.root + circle.axis * distance - goal_.hand.position;
    DepthWith(correction);
    return {radius, radius - goal_radius_};
  }

  Contact Deepest() const {
    const auto* deepest = std::ranges::max_element(overlaps_, {}, &Overlap::depth);
    if (deepest->depth <= kNearlyClear) return {};
    Contact contact = obstacles_.ContactOf(probes_[deepest - overlaps_.data()].capsule, *deepest);
    contact.depth = deepest->depth;
    return contact;
  }

  float depth() const { return depth_; }
  // The goal, brought within reach.
  const ArmGoal& goal() const { return goal_; }

 private:
  // Poses the arm with the correction, and returns its deepest overlap.
  float Look() {
    const ArmGoal goal = WithCorrection(goal_, correction_);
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
    const glm::mat3 axes = glm::mat3_cast(arm_.hand.orientation);
    for (int i = 0; i < task_.carried_count; ++i) {
      const auto& [capsule, against] = task_.carried[i];
      probes_[kArmBones + i] = {{arm_.hand.position + axes * capsule.start,
                                 arm_.hand.position + axes * capsule.end, capsule.radius},
                                against};
    }
    const int count = kArmBones + task_.carried_count;
    obstacles_.Find(std::span(probes_).first(count), overlaps_.data());
    depth_ = 0;
    for (int i = 0; i < count; ++i) depth_ = std::max(depth_, overlaps_[i].depth);
    return depth_;
  }

  bool IsStuck() const {
    return std::abs(correction_.swivel - measured_.swivel) +
               Length(correction_.turn - measured_.turn) +
               Length(correction_.shift - measured_.shift) * 10 <
           kNearlyClear;
  }

  // How far the elbow goes along `normal` for each metre that the wrist goes each way.
  Vec3 ElbowResponse(const Vec3& normal) const {
    const float near_share = circle_.along / circle_.distance;
    const float axial = glm::dot(normal, circle_.axis);
    const float radius_change =
        circle_.along / std::max(circle_.radius, 0.4F * proportions_.arms[task_.side].upper);
    return (normal - circle_.axis * axial) * near_share +
           circle_.axis * ((1 - near_share) * (axial - glm::dot(normal, pole_) * radius_change)) -
           pole_ * (axial * circle_.radius / circle_.distance);
  }

  // The swivel does all that it usefully can, which is less as the arm straightens.
  void PushBone(int bone, const Contact& contact) {
    const Limb& limb = proportions_.arms[task_.side];
    const float from_elbow =
        Length(contact.point - arm_.elbow) / (bone == 0 ? limb.upper : limb.lower);
    const float by_swivel = (1 - from_elbow) * circle_.radius * glm::dot(contact.normal, tangent_);
    const Vec3 by_shift = ElbowResponse(contact.normal) * (1 - from_elbow) +
                          contact.normal * (bone == 0 ? 0 : from_elbow);
    float depth = contact.depth - by_swivel * (correction_.swivel - measured_.swivel) -
                  glm::dot(by_shift, correction_.shift - measured_.shift);
    if (depth <= 0) return;
    // An elbow that is wedged between two contacts leaves the most to the hand.
    const bool wedged = by_swivel * last_swivel_push_ < 0;
    if (!wedged) last_swivel_push_ = by_swivel;
    const float use =
        (wedged ? 0.3F : 1) *
        Ramp(std::abs(by_swivel), task_.hand_is_fixed ? 0 : 0.04F * limb.upper, 0.16F * limb.upper);
    if (use > 0) {
      const float wanted = use * depth / by_swivel;
      // Never past the swivel that is furthest out, or a contact that stays would make it shake.
      const float most = std::min(0.3F, 0.4F * std::abs(Atan2(glm::dot(contact.normal, tangent_),
                                                              glm::dot(contact.normal, pole_))));
      const float tried = correction_.swivel + Clamp(wanted, -most, most);
      correction_.swivel =
          Clamp(Clamp(tried, lowest_swivel_, highest_swivel_), limits_.from.swivel - limits_.swivel,
                limits_.from.swivel + limits_.swivel);
      depth = (1 - use) * depth + (tried - correction_.swivel) * by_swivel;
    }
    if (!task_.is_lenient) ShiftOut(by_shift, depth);
  }

  // A blade is turned aside; a hand is moved.
  void PushCarried(int probe, const Contact& contact) {
    const Vec3 by_turn = glm::cross(contact.point - arm_.hand.position, contact.normal);
    float depth = contact.depth - glm::dot(by_turn, correction_.turn - measured_.turn) -
                  glm::dot(contact.normal, correction_.shift - measured_.shift);
    if (depth <= 0 || task_.hand_is_fixed) return;
    if (probe >= kArmBones + kFirstItemProbe && task_.max_turn > 0) {
      const Vec3 before = correction_.turn;
      const Vec3 step = by_turn * (depth / (glm::dot(by_turn, by_turn) + Square(kTurnLever)));
      const Vec3 tried = NoLongerThan(before + NoLongerThan(step, 0.35F), task_.max_turn);
      correction_.turn = limits_.from.turn + NoLongerThan(tried - limits_.from.turn, limits_.turn);
      depth -= glm::dot(by_turn, correction_.turn - before);
    }
    ShiftOut(contact.normal, depth);
  }

  // In a crease, such as between the thighs, a push goes along the last one's surface.
  void ShiftOut(const Vec3& response, float depth) {
    if (depth <= 0 || task_.hand_is_fixed) return;
    const Vec3 way = response - last_push_ * std::min(0.0F, glm::dot(response, last_push_));
    const float gain =
        std::max(glm::dot(way, response), 0.15F * glm::dot(response, response) + 0.02F);
    last_push_ = UnitOr(response, Vec3(0));
    ShiftBy(NoLongerThan(way * (depth / gain), 0.25F * proportions_.arms[task_.side].upper));
  }

  void ShiftBy(const Vec3& step) {
    Vec3 tried = correction_.shift + step;
    if (glm::dot(tried, tried) > Square(task_.max_shift)) {
      if (target_depth_ < 0) {
        const auto& [hand, against] = task_.carried[0];
        target_depth_ = obstacles_.Find({Placed(goal_.hand, hand), against}).depth;
      }
      tried = NoLongerThan(tried, task_.max_shift + target_depth_);
    }
    correction_.shift =
        limits_.from.shift + NoLongerThan(tried - limits_.from.shift, limits_.shift);
  }

  const ArmTask& task_;
  const Obstacles& obstacles_;
  const Proportions& proportions_;
  const BodyPose& body_;
  const StepLimits& limits_;
  ArmGoal goal_;
  float goal_radius_ = 0;
  float lowest_swivel_ = 0;
  float highest_swivel_ = 0;
  float target_depth_ = -1;  // Negative until it is needed.

  Correction correction_;
  Correction measured_;  // The correction that the overlaps are of.
  float depth_ = 0;
  Vec3 last_push_{0};
  float last_swivel_push_ = 0;
  ElbowCircle circle_;
  Vec3 circle_shift_{0};
  Vec3 pole_{0};
  Vec3 tangent_{0};
  ArmPlace arm_;
  std::array<Probe, kArmBones + kMostCarried> probes_;
  std::array<Overlap, kArmBones + kMostCarried> overlaps_;
};

}  // namespace

Contact ArmClearance::Clear(const ArmTask& task, const Obstacles& obstacles,
                            const Proportions& proportions, const BodyPose& body, ArmGoal& goal) {
  const Transform chest = JointOf(body, Bone::kUpperChest);
  const Transform hand = Inverse(chest) * goal.hand;
  const Correction last = Rotated(chest.orientation, correction_);
  StepLimits limits{last};
  if (started_) {
    const float moved = Length(hand.position - last_hand_.position);
    const float cosine = glm::dot(hand.orientation, last_hand_.orientation);
    const float turned = 2.2F * std::sqrt(std::max(0.0F, 1 - Square(cosine)));
    limits.from.swivel += kMomentum * swivel_step_;
    limits.swivel = (1 - kMomentum) * kSwivelSpeed * task.seconds;
    limits.from.shift += kMomentum * (chest.orientation * shift_step_);
    limits.shift = (1 - kMomentum) * kShiftSpeed * task.seconds;
    // A bare arm that strikes the body may dent it for a moment, but a blade may not enter.
    if (task.carried_count > kFirstItemProbe) limits.shift += moved + 0.1F * turned;
    limits.turn = kTurnSpeed * task.seconds + turned + 4 * moved;
  }
  CorrectionSearch search(task, obstacles, proportions, body, goal, limits);
  Correction correction = started_ ? Eased(last, task.seconds) : Correction{search.BestSwivel()};
  correction.swivel = Clamp(correction.swivel, limits.from.swivel - limits.swivel,
                            limits.from.swivel + limits.swivel);
  if (!task.is_lenient || search.DepthWith({}) > kNearlyClear) correction = search.Run(correction);
  // An arm that cannot get clear is pushed to and fro, so its elbow is calmed, and so is a hand
  // that has gone as far as it may.
  if (const float stuck = Ramp(search.depth(), 0.002F, 0.01F); started_ && stuck > 0) {
    const float calm = Lerp(1, Approach(task.seconds / 0.08F), stuck);
    correction.swivel = Lerp(last.swivel, correction.swivel, calm);
    if (Length(last.shift) > 0.9F * task.max_shift) {
      correction.shift = Lerp(last.shift, correction.shift, calm);
    }
    search.DepthWith(correction);
  }
  for (int round = 0; !started_ && round < kFirstFrameRounds; ++round) {
    correction = search.Run(Eased(correction, 0.03F));
  }
  elbow_radius_ = search.LimitElbowRadius(
      elbow_radius_, started_ ? kElbowRadiusSpeed * task.seconds : 1, correction);
  swivel_step_ = started_ ? correction.swivel - last.swivel : 0;
  const Vec3 shift_step = started_ ? correction.shift - last.shift : Vec3(0);
  shift_step_ =
      glm::conjugate(chest.orientation) * NoLongerThan(shift_step, kShiftSpeed * task.seconds);
  started_ = true;
  last_hand_ = hand;
  correction_ = Rotated(glm::conjugate(chest.orientation), correction);
  goal = WithCorrection(search.goal(), correction);
  return search.Deepest();
}

ArmGoal ArmClearance::Expected(const ArmGoal& goal, const BodyPose& body) const {
  return WithCorrection(goal, Rotated(body.turn[Bone::kUpperChest], correction_));
}

ArmPlace PlaceOf(Side side, const ArmGoal& goal, const Proportions& proportions,
                 const BodyPose& body) {
  const ElbowCircle circle(side, goal.hand.position, proportions, body);
  return {
      circle.root, circle.Middle(circle.Pole(goal.swivel)), {circle.end(), goal.hand.orientation}};
}

}  // namespace sinew
