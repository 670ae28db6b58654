#include "solver/stages/body/legs.h"

#include "solver/stages/body/ankle.h"
#include "solver/stages/body/knee.h"

namespace sinew {
namespace {

// The values in this file were tuned on motion capture. Lengths are in leg lengths.
constexpr float kKneeRadius = 0.06F;
constexpr float kSwivelDepth = 0.6F;   // In knee radii: a knee may sink so far before it swivels.
constexpr float kTrackedKneeDrop = 3;  // In knee radii, so kneeling seldom drags a tracked foot.
constexpr float kTrackedFootSink = 0.012F;  // A tracker is believed this far into the ground.
constexpr float kHeelSink = 0.02F;          // A heel gives this much under a hard landing.
constexpr float kPoleSteadiness = 0.02F;    // A knee bent by less keeps the way that it pointed.
constexpr float kToeBendHeight = 0.06F;     // A toe above this is off the ground, and straight.
constexpr float kMostToeBend = 0.85F;       // Radians.
// Limits that keep a knee from popping, each a second or a second squared.
constexpr float kFastestKneeTurn = 7;  // Radians.
constexpr float kGreatestKneeTurning = 120;
constexpr float kFastestKneeling = 3;  // Leg lengths.
constexpr float kGreatestKneelingAcceleration = 40;
constexpr float kGreatestStraightening = 50;
constexpr float kGreatestKneeAcceleration = 70;  // Eye heights, as a sprinter's knee has.
constexpr float kTrackedKneeAgility = 2;  // Added to the knee's, as a multiple, by a foot tracker.

float FootTracked(Side side, const Targets& targets) {
  return targets.tracker(Tracker::kLeftFoot, side).weight();
}

}  // namespace

void Leg::Solve(const Goal& goal, const Targets& targets, const Proportions& proportions,
                BodyPose& body) {
  const Limb& leg = proportions.legs[goal.side];
  const Transform pelvis = JointOf(body, Bone::kHips);
  const Vec3 hip = pelvis * proportions.offset[OnSide(Bone::kUpperLegL, goal.side)];
  const Transform foot = PlaceFoot(goal, hip, targets, proportions, body);
  const LimbCircle circle(leg, hip, foot.position);
  Shape shape{circle,
              KneePole(circle, pelvis.orientation, foot.orientation, goal.knee, goal.knee_swing,
                       targets.tracker(Tracker::kLeftKnee, goal.side)),
              foot.orientation};
  KeepKneeUp(goal, targets, leg, AxisX(pelvis.orientation) * Outward(goal.side), shape);
  SteadyKnee(goal, targets, proportions, shape);
  Write(goal, shape, proportions, body);
}

// A knee that straightens brakes in time, which leaves the leg shorter than `wanted` for a moment.
float Leg::Reach(float wanted, const Limb& leg, float seconds) {
  const float bend = std::sqrt(std::max(0.0F, Square(leg.length()) - Square(wanted))) / 2;
  const float stoppable = std::sqrt(kGreatestStraightening * leg.length() * std::max(0.0F, bend_));
  bend_ = std::max(bend, bend_ - stoppable * seconds);
  return std::sqrt(std::max(0.0F, Square(leg.length()) - Square(2 * bend_)));
}

// The ankle's place and the foot's turn.
Transform Leg::PlaceFoot(const Goal& goal, const Vec3& hip, const Targets& targets,
                         const Proportions& proportions, const BodyPose& body) {
  const Side side = goal.side;
  const Limb& leg = proportions.legs[side];
  const Vec3& toe_from_ankle = proportions.offset[OnSide(Bone::kToeL, side)];
  const float distance = Length(goal.hold.toe - goal.hold.turn * toe_from_ankle - hip);
  const float reach = Reach(EasedReach(distance, leg, goal.hold.freedom), leg, targets.seconds);
  Transform foot = FootWithinReach(goal.hold, toe_from_ankle, hip, reach);
  foot.position = BesideHip(foot.position, hip, leg, AxisX(body.turn[Bone::kHips]) * Outward(side));
  const Target& tracker = targets.tracker(Tracker::kLeftFoot, side);
  if (tracker.present()) {
    const Vec3 ankle = tracker.pose() * (kUp * targets.fit.ankle_lifts[side]);
    foot = Blend(foot, {ankle, tracker.pose().orientation}, tracker.weight());
  }
  const float tolerance = kTrackedFootSink * leg.length() * tracker.weight();
  foot.position.y +=
      std::max(0.0F, DepthInGround(foot, side, goal.ground, proportions) - tolerance);
  if (tracker.present() && targets.fit.trunk_length > 0) {
    // These legs are not the wearer's, so they can reach full stretch when the wearer's do not.
    const Vec3 span = foot.position - hip;
    const Vec3 nearer = hip + NoLongerThan(span, EasedReach(Length(span), leg, 0));
    foot.position = Lerp(foot.position, nearer, tracker.weight());
  }
  return foot;
}

void Leg::KeepKneeUp(const Goal& goal, const Targets& targets, const Limb& leg, const Vec3& outward,
                     Shape& shape) {
  LimbCircle& circle = shape.circle;
  Vec3& pole = shape.pole;
  const float tracked = FootTracked(goal.side, targets);
  const float radius = kKneeRadius * leg.length();
  const float lowest = goal.ground.height + radius * (1 - kTrackedKneeDrop * tracked);
  Vec3 kneeling{0};
  if (circle.Middle(pole).y < lowest)
    kneeling = Kneel(leg, lowest, outward, circle, pole) - circle.end();
  if (pole_ == Vec3(0)) {
    pole_ = pole;
    kneeling_ = kneeling;
  }
  const float agility = 1 + kTrackedKneeAgility * tracked;
  pole_ += pole_inertia_.Step(pole - pole_, targets.seconds, kFastestKneeTurn * agility,
                              kGreatestKneeTurning * agility);
  kneeling_ +=
      kneeling_inertia_.Step(kneeling - kneeling_, targets.seconds, kFastestKneeling * leg.length(),
                             kGreatestKneelingAcceleration * leg.length());
  if (glm::dot(kneeling_, kneeling_) > 1e-10F) {
    circle = LimbCircle(leg, circle.root,
                        circle.end() + Level(kneeling_) + kUp * std::max(0.0F, kneeling_.y));
  }
  pole = UnitOr(Perpendicular(pole_, circle.axis), pole);
  pole_ = pole = SwivelKneeUp(circle, lowest - kSwivelDepth * radius, pole);
}

// Bounds the knee's acceleration. The shin then points from where the knee is to where the ankle
// should be, as far as the ground lets it.
void Leg::SteadyKnee(const Goal& goal, const Targets& targets, const Proportions& proportions,
                     Shape& shape) {
  const Limb& leg = proportions.legs[goal.side];
  const Vec3 hip = shape.circle.root;
  const Vec3 wanted = shape.circle.Middle(shape.pole);
  const Vec3 followed =
      knee_.Step(wanted, targets.seconds,
                 kGreatestKneeAcceleration * proportions.eye_height * goal.hold.haste);
  const Vec3 lag = (followed - wanted) * (1 - FootTracked(goal.side, targets));
  if (glm::dot(lag, lag) < 1e-10F) return;

  const Vec3 knee = hip + UnitOr(wanted + lag - hip, shape.circle.axis) * leg.upper;
  const Vec3 end = shape.circle.end();
  Vec3 ankle = knee + UnitOr(end - knee, shape.circle.axis) * leg.lower;
  const float depth = DepthInGround({ankle, shape.foot}, goal.side, goal.ground, proportions);
  if (depth > 0) {
    // The foot tips up about its toe, so that only the heel sinks.
    const Vec3 toe = shape.foot * proportions.offset[OnSide(Bone::kToeL, goal.side)];
    const float sink = std::min(depth, kHeelSink * leg.length());
    const Quat tipped =
        SmallTurn(glm::cross(toe, kUp) * (sink / (glm::dot(toe, toe) + 1e-9F))) * shape.foot;
    ankle.y += depth - ((tipped * proportions.offset[OnSide(Bone::kToeL, goal.side)]).y - toe.y);
    shape.foot = tipped;
  }
  shape.circle = LimbCircle(leg, hip, ankle);
  const Vec3 before = UnitOr(Perpendicular(shape.pole, shape.circle.axis), shape.pole);
  const Vec3 bend = Perpendicular(knee - hip, shape.circle.axis);
  const float backwards = std::min(0.0F, glm::dot(bend, before));
  shape.pole = UnitOr(bend + before * (kPoleSteadiness * leg.length() - backwards), before);
  knee_.Correct(shape.circle.Middle(shape.pole), targets.seconds);
}

void Leg::Write(const Goal& goal, const Shape& shape, const Proportions& proportions,
                BodyPose& body) {
  const Side side = goal.side;
  const Limb& leg = proportions.legs[side];
  const UpperBoneAxes axes(shape.circle, leg, shape.pole);
  const Quat thigh = FromAxes(glm::cross(axes.along, axes.outer), -axes.along, -axes.outer);
  const Quat shin = thigh * Quat(axes.cos_half_flexion, -axes.sin_half_flexion, 0, 0);
  const Vec3 toe = shape.circle.end() + shape.foot * proportions.offset[OnSide(Bone::kToeL, side)];

  // Toes on the ground stay flat while the heel rises.
  const float pitch = glm::dot(AxisZ(shape.foot), goal.ground.normal);
  const float grounded =
      Ramp(toe.y - goal.ground.height - proportions.toes[side].y, kToeBendHeight * leg.length(), 0);
  const float toe_bend = Clamp(pitch, 0, kMostToeBend) * grounded;

  body.turn[OnSide(Bone::kUpperLegL, side)] = thigh;
  body.turn[OnSide(Bone::kLowerLegL, side)] = shin;
  body.turn[OnSide(Bone::kFootL, side)] = shape.foot;
  body.turn[OnSide(Bone::kToeL, side)] = shape.foot * SmallTurn({toe_bend, 0, 0});
  body.position[OnSide(Bone::kUpperLegL, side)] = shape.circle.root;
  body.position[OnSide(Bone::kLowerLegL, side)] = shape.circle.Middle(shape.pole);
  body.position[OnSide(Bone::kFootL, side)] = shape.circle.end();
  body.position[OnSide(Bone::kToeL, side)] = toe;
}

void Leg::Apply(const Carry& carry) {
  for (Vec3* direction :
       {&pole_, &pole_inertia_.velocity, &kneeling_, &kneeling_inertia_.velocity}) {
    *direction = carry.Direction(*direction);
  }
  knee_.Apply(carry);
}

}  // namespace sinew
