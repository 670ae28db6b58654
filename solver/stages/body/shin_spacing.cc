#include "solver/stages/body/shin_spacing.h"

#include <utility>

#include "solver/math/segments.h"

namespace sinew {
namespace {

constexpr float kShinGap = 0.067F;       // Eye heights between their axes: a calf's thickness.
constexpr float kMostOfHipWidth = 0.8F;  // Thin legs on a narrow pelvis are nearer than that.
constexpr float kForesight = 0.025F;     // Seconds.
constexpr float kDetourSeconds = 0.2F;   // The time constant with which a knee swings back.
constexpr float kPushSeconds = 0.009F;   // And that with which the shins are parted.
// How readily each part gives, beside a lifted foot's 1.
constexpr float kPlantedGive = 0.06F;
constexpr float kKneeGive = 8;         // For a swing times a leg length.
constexpr float kGiveDamping = 0.01F;  // For legs of which nothing can give.
constexpr float kFastestPush = 8;      // Leg lengths a second.
constexpr float kWidestDetour = 1;     // A tangent: 45 degrees.
constexpr float kNoDetour = 1e-5F;     // Less would decay into the slow, denormal floats.

}  // namespace

void ShinSpacing::Watch(const Targets& targets, const std::array<float, 2>& freedom,
                        const Proportions& proportions, const BodyPose& body) {
  constexpr float kShortestStep = 1e-4F;  // Seconds; less gives no velocity.
  if (targets.seconds < kShortestStep) {
    for (LegDetour& detour : detours_) detour.foot = Vec3(0);
    return;
  }
  const float kept = 1 - Approach(targets.seconds / kDetourSeconds);
  const float ahead = std::exchange(started_, true) ? kForesight / targets.seconds : 0;
  std::array<Capsule, 2> now;
  std::array<Capsule, 2> soon;
  std::array<Vec3, 2> swings{};
  for (const Side side : kSides) {
    LegDetour& detour = detours_[side];
    const Vec3& hip = body.position[OnSide(Bone::kUpperLegL, side)];
    const Vec3& knee = body.position[OnSide(Bone::kLowerLegL, side)];
    const Vec3& ankle = body.position[OnSide(Bone::kFootL, side)];
    swings[side] = glm::cross(UnitOr(ankle - hip, -kUp), knee - hip);
    const Capsule plain{knee - swings[side] * detour.knee, ankle};
    const Capsule before = std::exchange(shins_[side], plain);
    now[side] = {knee, ankle};
    // Its own pushes are no sign of where a shin is going.
    soon[side] = {knee + (plain.start - before.start - detour.foot * 0.5F) * ahead,
                  ankle + (plain.end - before.end - detour.foot) * ahead};
    detour = {.knee = std::abs(detour.knee) < kNoDetour ? 0 : detour.knee * kept};
  }
  const float gap = std::min(kShinGap * proportions.eye_height,
                             kMostOfHipWidth * 2 * proportions.offset[Bone::kUpperLegR].x);
  const NearestPoints meeting(soon[kRight], soon[kLeft]);
  if (Length(meeting.apart) >= gap) return;
  // Shins that are about to have crossed are parted the way that they are now.
  const Vec3 normal = UnitOr(NearestPoints(now[kRight], now[kLeft]).apart + meeting.apart * 0.5F,
                             AxisX(body.turn[Bone::kHips]));
  Part(targets, freedom, {normal, gap - glm::dot(meeting.apart, normal), meeting.share}, swings,
       proportions.leg_length);
}

// The least detours that part the shins, for how readily each part gives.
void ShinSpacing::Part(const Targets& targets, const std::array<float, 2>& freedom,
                       const Meeting& meeting, const std::array<Vec3, 2>& swings,
                       float leg_length) {
  std::array<LegDetour, 2> ways;
  float effect = kGiveDamping;
  for (const Side side : kSides) {
    const Vec3 away = meeting.normal * Outward(side);
    const float loose = 1 - targets.tracker(Tracker::kLeftFoot, side).weight();
    const Vec3 by_foot = Level(away) * ((1 + meeting.share) / 2);
    const float by_knee = glm::dot(swings[side], away) * (1 - meeting.share);
    ways[side] = {by_foot * (loose * Lerp(kPlantedGive, 1, freedom[side])),
                  by_knee * loose * kKneeGive / Square(leg_length)};
    effect += glm::dot(ways[side].foot, by_foot) + ways[side].knee * by_knee;
  }
  const float push = meeting.overlap * Approach(targets.seconds / kPushSeconds) / effect;
  for (const Side side : kSides) {
    LegDetour& detour = detours_[side];
    detour = {NoLongerThan(ways[side].foot * push, kFastestPush * leg_length * targets.seconds),
              Clamp(detour.knee + ways[side].knee * push, -kWidestDetour, kWidestDetour)};
  }
}

void ShinSpacing::Apply(const Carry& carry) {
  for (LegDetour& detour : detours_) detour.foot = carry.Direction(detour.foot);
  for (Capsule& shin : shins_) shin = {carry.Point(shin.start), carry.Point(shin.end)};
}

}  // namespace sinew
