#include "solver/stages/body/footing.h"

namespace sinew {
namespace {

// Lengths are in leg lengths.
constexpr float kStepDistance = 0.2F;      // A foot this far from its place steps, as does one
constexpr float kStepAngle = Degrees(40);  // turned this far.
constexpr float kLeastGap = 0.12F;
constexpr float kFootLength = 0.16F;  // From ankle to toe.
constexpr float kLongestLead = 0.42F;
constexpr float kSwingRate = 22;  // How quickly a freely swinging foot follows, per second.
constexpr float kGreatestAcceleration = 40;
constexpr float kGreatestLiftAcceleration = 25;

// A foot is released when the proposal swings it this much and wants it this far away.
constexpr float kReleaseSwing = 0.21F;
constexpr float kReleaseDistance = 0.05F;
constexpr float kPlantSwing = 0.1F;
constexpr float kLeastSwing = 0.7F;  // Once released, it steps briskly however unsure the proposal.
constexpr float kShortestSwingSeconds = 0.15F;
constexpr float kLongestSwingSeconds = 0.5F;  // If the other foot is waiting.
constexpr float kEaseSeconds = 0.1F;
constexpr float kClearance = 0.025F;
constexpr float kHeldUp = 0.07F;  // A foot that is aimed this high is lifted, moving or not.

// Quicker steps at speed keep the stride within the legs' reach.
float StepSeconds(float legs_per_second) {
  return Clamp(0.46F - 0.055F * legs_per_second, 0.2F, 0.42F);
}

// The foot is off the floor before it travels, and has stopped before it lands.
float StepProgress(float phase) { return Ramp(phase, 0.03F, 0.97F); }

// A planted foot may raise its heel, and is otherwise flat.
Quat TiltOf(const Quat& turn, const Vec3& facing, float freedom) {
  const Quat tilt = glm::conjugate(YawToward(facing)) * turn;
  if (freedom == 1) return tilt;
  const float heel = std::min(0.0F, tilt.x * std::copysign(1.0F, tilt.w));
  return Nlerp({std::sqrt(std::max(0.0F, 1 - Square(heel))), heel, 0, 0}, tilt, freedom);
}

}  // namespace

Footing::Frame Footing::Plan(const Targets& targets, const Proposal& proposal,
                             const Proportions& proportions, const BodyPose& body) {
  const float leg = proportions.leg_length;
  Frame frame{.velocity = proposal.velocity + targets.locomotion,
              .right = glm::cross(UnitOr(Facing(body.turn[Bone::kHips]), Vec3(0, 0, -1)), kUp),
              .leg_length = leg,
              .seconds = targets.seconds};
  const auto& [left, right] = proposal.feet;
  const float lower = std::max(0.0F, std::min(left.toe.y, right.toe.y));
  const float hips = body.position[Bone::kHips].y - targets.ground[kLeft].height;
  frame.unweighted = std::max(Ramp(lower, 0.04F, 0.1F), Ramp(hips / leg, 0.4F, 0.3F));

  // Feet that are aimed to stay under a moving body must land ahead of it.
  const float both_swing = std::min(left.swing, right.swing) * (1 - frame.unweighted);
  const float lead_share = Lerp(1, std::min(1.0F, 2 * both_swing), proposal.steps_itself);
  const float lead_seconds = StepSeconds(Length(frame.velocity) / leg) / 2;
  const Vec3 lead = NoLongerThan(frame.velocity * lead_seconds, kLongestLead * leg) * lead_share;
  for (const Side side : kSides) {
    const FootProposal& foot = proposal.feet[side];
    const Vec3 hip = body.position[Bone::kHips] +
                     body.turn[Bone::kHips] * proportions.offset[OnSide(Bone::kUpperLegL, side)];
    Aim& aim = frame.aims[side];
    aim = {.place = Level(hip + foot.toe * leg) + lead,
           .facing = UnitOr(Facing(foot.turn), feet_[side].facing),
           .height = std::max(0.0F, foot.toe.y - lower * (1 - frame.unweighted)),
           .swing = foot.swing};
    if (!started_) feet_[side] = {.place = aim.place, .facing = aim.facing};
    feet_[side].place -= targets.locomotion * targets.seconds;
  }
  started_ = true;
  for (const Side side : kSides) frame.aims[side].place = Uncrossed(side, frame);
  return frame;
}

// The aimed place, moved so that toe and heel stay on their own side of the other foot. A swing
// that the proposal is sure of may cross, as dancers' do.
Vec3 Footing::Uncrossed(Side side, const Frame& frame) const {
  const Aim& aim = frame.aims[side];
  const Foot& other = feet_[1 - side];
  const Vec3 outward = frame.right * Outward(side);
  const float toes_apart = glm::dot(aim.place - other.place, outward);
  const float heels_nearer = kFootLength * glm::dot(aim.facing - other.facing, outward);
  const float gap = (kLeastGap + std::max(0.0F, heels_nearer)) * frame.leg_length;
  return aim.place + outward * (std::max(0.0F, gap - toes_apart) * (1 - aim.swing));
}

void Footing::ReleaseOrPlant(Side side, const Frame& frame) {
  Foot& foot = feet_[side];
  const Foot& other = feet_[1 - side];
  const Aim& aim = frame.aims[side];
  const Aim& other_aim = frame.aims[1 - side];
  const float distance = Length(aim.place - foot.place) / frame.leg_length;
  const float other_distance = Length(other_aim.place - other.place) / frame.leg_length;
  const bool unweighted = frame.unweighted > 0.3F;
  foot.state_seconds += frame.seconds;

  bool released = false;
  if (foot.released) {
    const bool others_turn =
        !unweighted && other_aim.swing > kReleaseSwing && other_distance > kReleaseDistance &&
        (other_aim.swing > aim.swing + 0.15F || foot.state_seconds > kLongestSwingSeconds);
    const bool going = aim.swing > kPlantSwing && (aim.swing > 0.5F || distance > 0.025F);
    released = foot.state_seconds < kShortestSwingSeconds ||
               ((going || aim.height > 0.6F * kHeldUp) && !others_turn);
  } else {
    const bool wanted =
        (aim.swing > kReleaseSwing && distance > kReleaseDistance) || aim.height > kHeldUp;
    const bool others_first = other_aim.swing * other_distance > aim.swing * distance;
    released = wanted && !foot.stepping() &&
               (unweighted || !(other.released || other.stepping() || others_first));
  }
  if (released != foot.released) foot.state_seconds = 0;
  foot.released = released;
  foot.freedom =
      Clamp(foot.freedom + (released ? frame.seconds : -frame.seconds) / kEaseSeconds, 0, 1);
}

void Footing::StartStep(const Frame& frame) {
  std::array<float, 2> urge{};
  for (const Side side : kSides) {
    const Foot& foot = feet_[side];
    if (foot.step_phase < 0.92F || foot.released) return;
    const Aim& aim = frame.aims[side];
    const float distance = Length(aim.place - foot.place) / (kStepDistance * frame.leg_length);
    const float turned = Length(aim.facing - foot.facing) / kStepAngle;
    urge[side] = foot.stepping() ? 0 : std::sqrt(Square(distance) + Square(turned));
  }
  const Side side = urge[kLeft] > urge[kRight] ? kLeft : kRight;
  if (urge[side] < 1) return;
  Foot& foot = feet_[side];
  foot.step_phase = 0;
  foot.step_seconds = StepSeconds(Length(frame.velocity) / frame.leg_length);
  foot.step_height = std::min(0.035F + 0.012F * urge[side], 0.1F);
}

// Moves a foot along the floor, and returns its height in leg lengths.
float Footing::Advance(Side side, const Frame& frame) {
  Foot& foot = feet_[side];
  const Aim& aim = frame.aims[side];
  const float pull =
      kSwingRate * std::max(aim.swing, kLeastSwing) * Ramp(foot.freedom, 0.2F, 1) * frame.seconds;
  float share = pull / (1 + pull);
  const float clearance = kClearance * Ramp(frame.unweighted, 1, 0.3F);
  const float lift = std::max(aim.height, clearance) * Ramp(foot.freedom, 0, 1);
  foot.lift = std::max(0.0F, foot.lift + foot.lift_inertia
                                             .Step(kUp * (lift - foot.lift), frame.seconds, 4,
                                                   kGreatestLiftAcceleration)
                                             .y);
  float height = foot.lift;
  Vec3 goal = aim.place;
  const bool stepping = foot.stepping();
  if (stepping) {
    const float done = StepProgress(foot.step_phase);
    foot.step_phase = std::min(1.0F, foot.step_phase + frame.seconds / foot.step_seconds);
    share = std::max(share, (StepProgress(foot.step_phase) - done) / std::max(1 - done, 1e-6F));
    goal += frame.velocity * ((1 - foot.step_phase) * foot.step_seconds * (1 - foot.freedom));
    height =
        std::max(height, foot.step_height * Ramp(std::abs(foot.step_phase - 0.5F), 0.5F, 0.08F));
  }
  Vec3 move = (goal - foot.place) * share;
  if (!stepping) {
    // A released foot gathers speed; it does not leap.
    const float fastest = foot.speed + kGreatestAcceleration * frame.leg_length * frame.seconds;
    move = NoLongerThan(move, fastest * frame.seconds);
  }
  foot.place += move;
  if (frame.seconds > 0) foot.speed = Length(move) / frame.seconds;

  // A planted foot that is wrung too far pivots on its ball.
  const float wrung = Ramp(Length(aim.facing - foot.facing), 0.75F, 1.3F);
  share = std::max(share, Approach(10 * wrung * frame.seconds));
  if (share > 0) foot.facing = UnitOr(Lerp(foot.facing, aim.facing, share), aim.facing);
  return height;
}

// A moving foot goes round the other one, and not through it.
void Footing::Dodge(Side side, const Frame& frame, float share) {
  const auto middle = [&](const Foot& foot) {
    return foot.place - foot.facing * (kFootLength / 2 * frame.leg_length);
  };
  const Vec3 apart = middle(feet_[side]) - middle(feet_[1 - side]);
  const float overlap = kFootLength * frame.leg_length - Length(apart);
  if (overlap <= 0) return;
  const Vec3 outward = frame.right * Outward(side);
  const Vec3 away = UnitOr(apart + outward * (0.04F * frame.leg_length), outward);
  feet_[side].place += away * (overlap * share);
}

std::array<Foothold, 2> Footing::Update(const Targets& targets, const Proposal& proposal,
                                        const Proportions& proportions, const BodyPose& body) {
  const Frame frame = Plan(targets, proposal, proportions, body);
  for (const Side side : kSides) ReleaseOrPlant(side, frame);
  StartStep(frame);

  std::array<Foothold, 2> holds;
  for (const Side side : kSides) {
    const Foot& foot = feet_[side];
    const float height = Advance(side, frame);
    if (height > 0) Dodge(side, frame, Approach(30 * Ramp(height, 0, 0.02F) * frame.seconds));
    const Ground& ground = targets.ground[side];
    Foothold& hold = holds[side];
    hold.toe = foot.place +
               kUp * (ground.height + proportions.toes[side].y + height * proportions.leg_length);
    const float freedom = std::max(Ramp(foot.freedom, 0, 1), frame.unweighted);
    hold.turn =
        YawToward(foot.facing) * TiltOf(proposal.feet[side].turn, frame.aims[side].facing, freedom);
    hold.freedom = Ramp(height, 0, kClearance);
    if (ground.normal != kUp) hold.turn = Swing(kUp, UnitOr(ground.normal, kUp)) * hold.turn;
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
