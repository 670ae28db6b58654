#include "solver/body/footing.h"

namespace sinew {
namespace {

// Lengths are in leg lengths.
constexpr float kStepDistance = 0.2F;      // A foot this far from its place steps, as does one
constexpr float kStepAngle = Degrees(40);  // turned this far.
constexpr float kLeastGap = 0.12F;
constexpr float kFootLength = 0.16F;  // From ankle to toe.
constexpr float kLongestLead = 0.42F;
constexpr float kSwingRate = 22;  // How quickly a freely swinging foot follows, per second.

// Quicker steps at speed keep the stride within the legs' reach.
float StepSeconds(float legs_per_second) {
  return Clamp(0.46F - 0.055F * legs_per_second, 0.2F, 0.42F);
}

// The foot is off the floor before it travels, and has stopped before it lands.
float StepProgress(float phase) { return Ramp(phase, 0.03F, 0.97F); }

// One foot bears the weight unless both are clearly off the floor.
std::array<float, 2> Heights(const Proposal& proposal) {
  const float left = std::max(0.0F, proposal.feet[kLeft].toe.y);
  const float right = std::max(0.0F, proposal.feet[kRight].toe.y);
  const float lower = std::min(left, right);
  const float noise = lower * Ramp(lower, 0.14F, 0.05F);
  const auto firm = [](float height) { return height * Ramp(height, 0, 0.04F); };
  return {firm(left - noise), firm(right - noise)};
}

}  // namespace

// The wished place, moved so that toe and heel stay on their own side of the other foot.
Vec3 Footing::Uncrossed(Side side, const Wish& wish, const Vec3& right, float leg_length) const {
  const Foot& other = feet_[1 - side];
  const Vec3 outward = right * Outward(side);
  const float toes_apart = glm::dot(wish.place - other.place, outward);
  const float heels_nearer = kFootLength * glm::dot(wish.facing - other.facing, outward);
  const float gap = (kLeastGap + std::max(0.0F, heels_nearer)) * leg_length;
  return wish.place + outward * std::max(0.0F, gap - toes_apart);
}

// A moving foot goes round the other one, and not through it.
void Footing::Dodge(Side side, const Vec3& right, float leg_length, float share) {
  const auto middle = [&](const Foot& foot) {
    return foot.place - foot.facing * (kFootLength / 2 * leg_length);
  };
  const Vec3 apart = middle(feet_[side]) - middle(feet_[1 - side]);
  const float overlap = 0.16F * leg_length - Length(apart);
  if (overlap <= 0) return;
  const Vec3 outward = right * Outward(side);
  feet_[side].place += UnitOr(apart + outward * (0.04F * leg_length), outward) * (overlap * share);
}

void Footing::StartStep(const std::array<Wish, 2>& wishes, const Vec3& velocity, float leg_length) {
  std::array<float, 2> urge{};
  for (const Side side : kSides) {
    const Foot& foot = feet_[side];
    if (foot.step_phase < 0.92F) return;
    const float distance = Length(wishes[side].place - foot.place) / (kStepDistance * leg_length);
    const float turned = Length(wishes[side].facing - foot.facing) / kStepAngle;
    // While the proposal swings a foot, it is taking the step itself.
    const float calm = 1 - std::max(wishes[kLeft].swing, wishes[kRight].swing);
    urge[side] = foot.stepping() ? 0 : std::sqrt(Square(distance) + Square(turned)) * calm;
  }
  const Side side = urge[kLeft] > urge[kRight] ? kLeft : kRight;
  if (urge[side] < 1) return;
  Foot& foot = feet_[side];
  foot.step_phase = 0;
  foot.step_seconds = StepSeconds(Length(velocity) / leg_length);
  foot.step_height = leg_length * std::min(0.035F + 0.012F * urge[side], 0.1F);
}

// Moves a foot along the floor, and returns the height of the arc of its step.
float Footing::Advance(Side side, const Wish& wish, const Vec3& velocity, float seconds) {
  Foot& foot = feet_[side];
  float share = Approach(kSwingRate * wish.swing * seconds);
  Vec3 goal = wish.place;
  float arc = 0;
  if (foot.stepping()) {
    const float done = StepProgress(foot.step_phase);
    foot.step_phase = std::min(1.0F, foot.step_phase + seconds / foot.step_seconds);
    share = std::max(share, (StepProgress(foot.step_phase) - done) / std::max(1 - done, 1e-6F));
    goal += velocity * ((1 - foot.step_phase) * foot.step_seconds * (1 - wish.swing));
    arc = foot.step_height * Ramp(std::abs(foot.step_phase - 0.5F), 0.5F, 0.08F);
  }
  foot.place = Lerp(foot.place, goal, share);
  // A planted foot that is wrung too far pivots on its ball.
  const float wrung = Ramp(Length(wish.facing - foot.facing), 0.75F, 1.3F);
  share = std::max(share, Approach(10 * wrung * seconds));
  if (share > 0) foot.facing = UnitOr(Lerp(foot.facing, wish.facing, share), wish.facing);
  return arc;
}

std::array<Foothold, 2> Footing::Update(const Targets& targets, const Proposal& proposal,
                                        const Proportions& rig, const Vec3& hips) {
  const float leg = rig.leg_length;
  const Vec3 velocity = proposal.velocity + targets.locomotion;
  const Vec3 lead =
      NoLongerThan(velocity * (StepSeconds(Length(velocity) / leg) / 2), kLongestLead * leg);
  const Vec3 right = glm::cross(UnitOr(Facing(proposal.pelvis), Vec3(0, 0, -1)), kUp);

  std::array<Wish, 2> wishes{};
  for (const Side side : kSides) {
    const FootProposal& foot = proposal.feet[side];
    wishes[side] = {Level(hips + foot.toe * leg) + lead,
                    UnitOr(Facing(foot.turn), feet_[side].facing), foot.swing};
    if (!started_) feet_[side] = {.place = wishes[side].place, .facing = wishes[side].facing};
    feet_[side].place -= targets.locomotion * targets.seconds;
  }
  started_ = true;
  for (const Side side : kSides) {
    Wish& wish = wishes[side];
    wish.place = Lerp(Uncrossed(side, wish, right, leg), wish.place, wish.swing);
  }
  StartStep(wishes, velocity, leg);

  const std::array<float, 2> heights = Heights(proposal);
  std::array<Foothold, 2> holds;
  for (const Side side : kSides) {
    Foot& foot = feet_[side];
    const float arc = Advance(side, wishes[side], velocity, targets.seconds);
    const float moving = std::max(wishes[side].swing, Ramp(arc, 0, 0.02F * leg));
    if (moving > 0) Dodge(side, right, leg, Approach(30 * moving * targets.seconds));
    const Ground& ground = targets.ground[side];
    const float lift = std::max(arc, heights[side] * leg);
    holds[side].toe = foot.place + kUp * (ground.height + rig.toes[side].y + lift);
    holds[side].turn = YawToward(foot.facing) * glm::conjugate(YawToward(wishes[side].facing)) *
                       proposal.feet[side].turn;
    if (ground.normal != kUp) {
      holds[side].turn = Swing(kUp, UnitOr(ground.normal, kUp)) * holds[side].turn;
    }
  }
  return holds;
}

void Footing::Apply(const Carry& carry) {
  for (Foot& foot : feet_) {
    foot.place = carry.Point(foot.place);
    foot.facing = carry.Direction(foot.facing);
  }
}

}  // namespace sinew
