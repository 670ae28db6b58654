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

// How fast a detour may change beyond the motion of the goal, and how fast it shrinks.
constexpr float kSwivelSpeed = 7;  // Radians a second.
constexpr float kTurnSpeed = 8;
constexpr float kShiftSpeed = 2.2F;  // Metres a second.
constexpr float kBulgeSpeed = 0.6F;
constexpr float kEasingShare = 0.35F;

// A turn of the hand costs as much as a shift of this lever's end.
constexpr float kTurnLever = 0.08F;

ArmGoal WithDetour(ArmGoal goal, const Detour& detour) {
  if (detour.swivel != 0) goal.swivel = Swivelled(goal.swivel, detour.swivel);
  if (detour.turn != Vec3(0))
    goal.hand.orientation = SmallTurn(detour.turn) * goal.hand.orientation;
  goal.hand.position += detour.shift;
  return goal;
}

Detour Rotated(const Quat& turn, const Detour& detour) {
  if (detour.shift == Vec3(0) && detour.turn == Vec3(0)) return detour;
  return {detour.swivel, turn * detour.shift, turn * detour.turn};
}

Detour Eased(const Detour& detour, float seconds) {
  return {sinew::Eased(detour.swivel, kEasingShare * kSwivelSpeed, seconds),
          sinew::Eased(detour.shift, kEasingShare * kShiftSpeed, seconds),
          sinew::Eased(detour.turn, kEasingShare * kTurnSpeed, seconds)};
}

// How far this frame's detour may be from the last one.
struct Leash {
  Detour from;
  float swivel = std::numeric_limits<float>::max();
  float shift = std::numeric_limits<float>::max();
  float turn = std::numeric_limits<float>::max();
};

// One frame's search for a detour, by projecting out of one contact after another.
class DetourSearch {
 public:
  DetourSearch(const ArmTask& task, const Obstacles& obstacles, const Proportions& rig,
               const BodyPose& body, const ArmGoal& goal, const Leash& leash)
      : task_(task),
        obstacles_(obstacles),
        rig_(rig),
        body_(body),
        leash_(leash),
        goal_(goal),
        circle_(task.side, goal.hand.position, rig, body) {
    goal_.hand.position = circle_.end();
    wished_radius_ = circle_.radius;
    const float wished = Atan2(goal.swivel.y, goal.swivel.x);
    lowest_swivel_ = std::min(kLowestSwivel - wished, 0.0F);
    highest_swivel_ = std::max(kHighestSwivel - wished, 0.0F);
  }

  Detour Run(const Detour& start) {
    detour_ = start;
    last_swivel_push_ = 0;
    if (detour_.shift != Vec3(0)) ShiftBy(Vec3(0));
    for (int pass = 0; Look() > kNearlyClear && pass < kMostPasses; ++pass) {
      measured_ = detour_;
      for (int probe = 0; probe < kArmBones + task_.carried_count; ++probe) {
        if (overlaps_[probe].depth <= kNearlyClear / 2) continue;
        const Contact contact = obstacles_.ContactOf(probes_[probe].capsule, overlaps_[probe]);
        probe < kArmBones ? PushBone(probe, contact) : PushCarried(probe, contact);
      }
      if (IsStuck()) break;
    }
    return detour_;
  }

  // Poses the arm with `detour`, and returns its deepest overlap.
  float DepthWith(const Detour& detour) {
    detour_ = detour;
    return Look();
  }

  // With no last frame to go by, the elbow starts on the better side of the body.
  float BestSwivel() {
    float best = 0;
    float least = std::numeric_limits<float>::max();
    for (const float swivel : {0.0F, 0.4F, -0.4F, 0.8F, -0.8F, 1.2F, 1.6F}) {
      detour_ = {Clamp(swivel, lowest_swivel_, highest_swivel_)};
      Look();
      const float cost = overlaps_[0].depth + overlaps_[1].depth + 0.01F * std::abs(swivel);
      if (cost < least) best = detour_.swivel;
      least = std::min(least, cost);
    }
    return best;
  }

  // Near full reach an elbow leaps for a small shift of the hand, so there the shift is held back.
  // `last` is the last frame's bulge, and `most` how far it may change.
  Bulge LimitBulge(const Bulge& last, float most, Detour& detour) {
    if (detour.shift == Vec3(0) && last.added == 0) return {wished_radius_, 0};
    const Limb& limb = rig_.arms[task_.side];
    const LimbCircle circle(limb, circle_.root, goal_.hand.position + detour.shift);
    const float followed = wished_radius_ + last.added;
    const float slow = Clamp(Clamp(circle.radius, followed - most, followed + most),
                             last.radius - 2 * most, last.radius + 2 * most);
    const float straightness = Ramp(circle.distance / limb.length(), 0.75F, 0.85F);
    if (slow == circle.radius || straightness == 0) {
      return {circle.radius, detour.shift == Vec3(0) ? 0 : circle.radius - wished_radius_};
    }
    const float radius =
        Clamp(Lerp(circle.radius, slow, straightness), 0, std::min(limb.upper, limb.lower));
    const float distance = std::sqrt(Square(limb.upper) - Square(radius)) +
                           std::sqrt(Square(limb.lower) - Square(radius));
    detour.shift = circle.root + circle.axis * distance - goal_.hand.position;
    DepthWith(detour);
    return {radius, radius - wished_radius_};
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
  // Poses the arm with the detour, and returns its deepest overlap.
  float Look() {
    const ArmGoal goal = WithDetour(goal_, detour_);
    if (detour_.shift != circle_shift_) {
      circle_ = ElbowCircle(task_.side, goal.hand.position, rig_, body_);
      circle_shift_ = detour_.shift = circle_.end() - goal_.hand.position;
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
    return std::abs(detour_.swivel - measured_.swivel) + Length(detour_.turn - measured_.turn) +
               Length(detour_.shift - measured_.shift) * 10 <
           kNearlyClear;
  }

  // How far the elbow goes along `normal` for each metre that the wrist goes each way.
  Vec3 ElbowResponse(const Vec3& normal) const {
    const float near_share = circle_.along / circle_.distance;
    const float axial = glm::dot(normal, circle_.axis);
    const float bulge =
        circle_.along / std::max(circle_.radius, 0.4F * rig_.arms[task_.side].upper);
    return (normal - circle_.axis * axial) * near_share +
           circle_.axis * ((1 - near_share) * (axial - glm::dot(normal, pole_) * bulge)) -
           pole_ * (axial * circle_.radius / circle_.distance);
  }

  // The swivel does all that it usefully can, which is less as the arm straightens.
  void PushBone(int bone, const Contact& contact) {
    const Limb& limb = rig_.arms[task_.side];
    const float from_elbow =
        Length(contact.point - arm_.elbow) / (bone == 0 ? limb.upper : limb.lower);
    const float by_swivel = (1 - from_elbow) * circle_.radius * glm::dot(contact.normal, tangent_);
    const Vec3 by_shift = ElbowResponse(contact.normal) * (1 - from_elbow) +
                          contact.normal * (bone == 0 ? 0 : from_elbow);
    float depth = contact.depth - by_swivel * (detour_.swivel - measured_.swivel) -
                  glm::dot(by_shift, detour_.shift - measured_.shift);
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
      const float tried = detour_.swivel + Clamp(wanted, -most, most);
      detour_.swivel =
          Clamp(Clamp(tried, lowest_swivel_, highest_swivel_), leash_.from.swivel - leash_.swivel,
                leash_.from.swivel + leash_.swivel);
      depth = (1 - use) * depth + (tried - detour_.swivel) * by_swivel;
    }
    if (!task_.is_lenient) ShiftOut(by_shift, depth);
  }

  // A blade is turned aside; a hand is moved.
  void PushCarried(int probe, const Contact& contact) {
    const Vec3 by_turn = glm::cross(contact.point - arm_.hand.position, contact.normal);
    float depth = contact.depth - glm::dot(by_turn, detour_.turn - measured_.turn) -
                  glm::dot(contact.normal, detour_.shift - measured_.shift);
    if (depth <= 0 || task_.hand_is_fixed) return;
    if (probe >= kArmBones + kFirstItemProbe && task_.max_turn > 0) {
      const Vec3 before = detour_.turn;
      const Vec3 step = by_turn * (depth / (glm::dot(by_turn, by_turn) + Square(kTurnLever)));
      const Vec3 tried = NoLongerThan(before + NoLongerThan(step, 0.35F), task_.max_turn);
      detour_.turn = leash_.from.turn + NoLongerThan(tried - leash_.from.turn, leash_.turn);
      depth -= glm::dot(by_turn, detour_.turn - before);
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
    ShiftBy(NoLongerThan(way * (depth / gain), 0.25F * rig_.arms[task_.side].upper));
  }

  void ShiftBy(const Vec3& step) {
    Vec3 tried = detour_.shift + step;
    if (glm::dot(tried, tried) > Square(task_.max_shift)) {
      if (target_depth_ < 0) {
        const auto& [hand, against] = task_.carried[0];
        target_depth_ = obstacles_.Find({Placed(goal_.hand, hand), against}).depth;
      }
      tried = NoLongerThan(tried, task_.max_shift + target_depth_);
    }
    detour_.shift = leash_.from.shift + NoLongerThan(tried - leash_.from.shift, leash_.shift);
  }

  const ArmTask& task_;
  const Obstacles& obstacles_;
  const Proportions& rig_;
  const BodyPose& body_;
  const Leash& leash_;
  ArmGoal goal_;
  float wished_radius_ = 0;
  float lowest_swivel_ = 0;
  float highest_swivel_ = 0;
  float target_depth_ = -1;  // Negative until it is needed.

  Detour detour_;
  Detour measured_;  // The detour that the overlaps are of.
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

Contact ArmClearance::Clear(const ArmTask& task, const Obstacles& obstacles, const Proportions& rig,
                            const BodyPose& body, ArmGoal& goal) {
  const Transform chest = JointOf(body, Bone::kUpperChest);
  const Transform hand = Inverse(chest) * goal.hand;
  const Detour last = Rotated(chest.orientation, detour_);
  Leash leash{last};
  if (started_) {
    const float moved = Length(hand.position - last_hand_.position);
    const float cosine = glm::dot(hand.orientation, last_hand_.orientation);
    const float turned = 2.2F * std::sqrt(std::max(0.0F, 1 - Square(cosine)));
    leash.from.swivel += kMomentum * swivel_step_;
    leash.swivel = (1 - kMomentum) * kSwivelSpeed * task.seconds;
    leash.from.shift += kMomentum * (chest.orientation * shift_step_);
    leash.shift = (1 - kMomentum) * kShiftSpeed * task.seconds;
    // A bare arm that strikes the body may dent it for a moment, but a blade may not enter.
    if (task.carried_count > kFirstItemProbe) leash.shift += moved + 0.1F * turned;
    leash.turn = kTurnSpeed * task.seconds + turned + 4 * moved;
  }
  DetourSearch search(task, obstacles, rig, body, goal, leash);
  Detour detour = started_ ? Eased(last, task.seconds) : Detour{search.BestSwivel()};
  detour.swivel =
      Clamp(detour.swivel, leash.from.swivel - leash.swivel, leash.from.swivel + leash.swivel);
  if (!task.is_lenient || search.DepthWith({}) > kNearlyClear) detour = search.Run(detour);
  // An arm that cannot get clear is pushed to and fro, so its elbow is calmed, and so is a hand
  // that has gone as far as it may.
  if (const float stuck = Ramp(search.depth(), 0.002F, 0.01F); started_ && stuck > 0) {
    const float calm = Lerp(1, Approach(task.seconds / 0.08F), stuck);
    detour.swivel = Lerp(last.swivel, detour.swivel, calm);
    if (Length(last.shift) > 0.9F * task.max_shift) {
      detour.shift = Lerp(last.shift, detour.shift, calm);
    }
    search.DepthWith(detour);
  }
  for (int round = 0; !started_ && round < kFirstFrameRounds; ++round) {
    detour = search.Run(Eased(detour, 0.03F));
  }
  bulge_ = search.LimitBulge(bulge_, started_ ? kBulgeSpeed * task.seconds : 1, detour);
  swivel_step_ = started_ ? detour.swivel - last.swivel : 0;
  const Vec3 shift_step = started_ ? detour.shift - last.shift : Vec3(0);
  shift_step_ =
      glm::conjugate(chest.orientation) * NoLongerThan(shift_step, kShiftSpeed * task.seconds);
  started_ = true;
  last_hand_ = hand;
  detour_ = Rotated(glm::conjugate(chest.orientation), detour);
  goal = WithDetour(search.goal(), detour);
  return search.Deepest();
}

ArmGoal ArmClearance::Expected(const ArmGoal& goal, const BodyPose& body) const {
  return WithDetour(goal, Rotated(body.turn[Bone::kUpperChest], detour_));
}

ArmPlace PlaceOf(Side side, const ArmGoal& goal, const Proportions& rig, const BodyPose& body) {
  const ElbowCircle circle(side, goal.hand.position, rig, body);
  return {
      circle.root, circle.Middle(circle.Pole(goal.swivel)), {circle.end(), goal.hand.orientation}};
}

}  // namespace sinew
