#include "solver/stages/body/legs.h"

#include "solver/frame/two_bone.h"

namespace sinew {
namespace {

// The values in this file were tuned on motion capture. Lengths are in leg lengths.
constexpr float kKneeRadius = 0.06F;
constexpr float kSwivelDepth = 0.6F;   // In knee radii: a knee may sink so far before it swivels.
constexpr float kTrackedKneeDrop = 3;  // In knee radii, so kneeling seldom drags a tracked foot.
constexpr float kTrackedFootSink = 0.012F;  // A tracker is believed this far into the ground.
constexpr float kAirborneRollLoss = 0.7F;  // The share of its roll that a lifted foot goes without.
constexpr float kToeBendHeight = 0.06F;    // A toe above this is off the ground, and straight.
constexpr float kMostToeBend = 0.85F;      // Radians.
// Limits that keep a knee from popping, each a second or a second squared.
constexpr float kFastestKneeTurn = 7;  // Radians.
constexpr float kGreatestKneeAcceleration = 120;
constexpr float kFastestKneeling = 3;  // Leg lengths.
constexpr float kGreatestKneelingAcceleration = 40;
constexpr float kTrackedKneeAgility = 2;  // Added to the knee's, as a multiple, by a foot tracker.

// How much of a leg's length to use. Near full stretch a knee snaps for a small move of the foot,
// so the foot gives first: a little if it is planted, and more in the air.
float EasedReach(float distance, const Limb& leg, float freedom) {
  constexpr float kPlanted = 0.982F;
  constexpr float kLifted = 0.95F;
  constexpr float kStraight = 0.9995F;
  return SoftLimit(distance, Lerp(kPlanted, kLifted, freedom) * leg.length(),
                   kStraight * leg.length());
}

// The foot's turn, pitched about the toe to bring the ankle `strain` nearer along `reach`.
Quat RollOverToe(const Foothold& hold, const Vec3& lever, const Vec3& reach, float strain) {
  constexpr float kMostHeelLift = Degrees(55);
  constexpr float kDamping = 0.02F;  // In squared foot lengths, for a roll that gains no reach.
  const float distance = Length(reach);
  const Vec3 axis = -AxisX(hold.turn);
  const float gain = std::max(0.0F, glm::dot(glm::cross(axis, lever), reach) / distance);
  const float angle = strain * gain / (Square(gain) + kDamping * glm::dot(lever, lever) + 1e-9F);
  return SmallTurn(axis * SoftLimit(angle, 0.5F * kMostHeelLift, kMostHeelLift)) * hold.turn;
}

// Raises an ankle until neither heel nor toe is under the ground.
float Clearance(const Transform& foot, Side side, const Ground& ground,
                const Proportions& proportions) {
  constexpr float kAnkleOnEdge = 0.5F;  // The share of its height that a tipped foot keeps.
  const Vec3 toe_from_ankle = foot.orientation * proportions.offset[OnSide(Bone::kToeL, side)];
  // The ground's height is given at the toe, and a slope puts the heel above or below that.
  const float slope = glm::dot(Level(toe_from_ankle), ground.normal) / ground.normal.y;
  const float upright = Clamp(glm::dot(AxisY(foot.orientation), ground.normal), kAnkleOnEdge, 1);
  const float lowest = std::max(proportions.toes[side].y - toe_from_ankle.y,
                                proportions.ankles[side].y * upright + slope);
  return ground.height + lowest - foot.position.y;
}

// The knee's hinge lies between the pelvis's and the foot's sideways axes, so it goes over the
// toes however the body lies.
Vec3 KneePole(Side side, const LimbCircle& circle, const Quat& foot, Vec3 nudge,
              const Targets& targets, const BodyPose& body) {
  constexpr float kPelvisWeight = 0.6F;
  constexpr float kFootWeight = 0.45F;
  constexpr float kSplayWeight = 0.6F;
  constexpr float kTrackerWeight = 20;       // Outweighs the others once the knee is a little bent.
  constexpr float kLeastAhead = 0.5F;        // No nudge turns a knee backwards,
  constexpr float kMostAsideTangent = 2.2F;  // or over 66 degrees aside.
  const Quat& pelvis = body.turn[Bone::kHips];
  const Vec3 hinge = AxisX(pelvis) * kPelvisWeight + AxisX(foot) * kFootWeight;
  // A leg that lies along the hinge has its knee up and forward.
  const Vec3 splay =
      (AxisY(pelvis) - AxisZ(pelvis)) * (kSplayWeight * Square(glm::dot(hinge, circle.axis)));
  const Vec3 natural =
      UnitOr(glm::cross(hinge, circle.axis) + Perpendicular(splay, circle.axis), -AxisZ(pelvis));

  if (const Target& tracker = targets.tracker(Tracker::kLeftKnee, side); tracker.present()) {
    const Vec3 seen = (tracker.pose().position - circle.root) * (kTrackerWeight / circle.distance);
    nudge = Lerp(nudge, seen, Square(tracker.weight()));
  }
  const Vec3 sideways = glm::cross(natural, circle.axis);
  const float ahead = std::max(1 + glm::dot(nudge, natural), kLeastAhead);
  const float aside =
      Clamp(glm::dot(nudge, sideways) / ahead, -kMostAsideTangent, kMostAsideTangent);
  return UnitOr(Perpendicular(natural + sideways * aside, circle.axis), natural);
}

// A foot cannot come nearer to its hip than a folded leg allows, so it passes outside a low one.
Vec3 BesideHip(Side side, const Vec3& ankle, const Vec3& hip, const Limb& leg, const Quat& pelvis) {
  constexpr float kFoldedReach = 0.34F;
  constexpr float kMostPush = 0.16F;
  const Vec3 reach = ankle - hip;
  const float crowding = Square(kFoldedReach * leg.length()) - glm::dot(reach, reach);
  if (crowding <= 0) return ankle;
  const float push =
      kMostPush * leg.length() * Ramp(crowding, 0, Square(kFoldedReach * leg.length()));
  return ankle + Level(AxisX(pelvis)) * (Outward(side) * push);
}

// Keeps a knee out of the ground, as in kneeling: the thigh swings up, and the foot is drawn along
// the floor. A leg that would then bend backwards lies straight. Returns the new ankle.
Vec3 Kneel(const Limb& leg, float lowest, const Vec3& outward, const LimbCircle& circle,
           Vec3& pole) {
  constexpr float kSpreadPerDepth = 2;
  constexpr float kFolded = 0.5F;  // Only a leg between folded and open begins to lie straight.
  constexpr float kOpen = 0.8F;
  constexpr float kPoleMemory = 0.05F;     // In thigh lengths; it decides for a straight leg.
  constexpr float kStraightenedAt = 0.1F;  // In thigh lengths of backward bend.
  const Vec3 hip = circle.root;
  const Vec3 knee = circle.Middle(pole);
  const float drop = Clamp(hip.y - lowest, -leg.upper, leg.upper);
  // A thigh that points straight down could swing any way, so it gives gradually, and outward.
  const Vec3 spread = Level(knee - hip + outward * (kSpreadPerDepth * (lowest - knee.y)));
  const float out = std::min(std::sqrt(Square(leg.upper) - Square(drop)),
                             Length(spread) + kSpreadPerDepth * (lowest - knee.y));
  const Vec3 raised = hip + UnitOr(spread, outward) * out - kUp * drop;
  const float rise = Clamp(circle.end().y - raised.y, -leg.lower, leg.lower);
  const Vec3 shin = UnitOr(Level(circle.end() - knee), Vec3(0));
  const Vec3 ankle = raised + shin * std::sqrt(Square(leg.lower) - Square(rise)) + kUp * rise;

  const Vec3 axis = UnitOr(ankle - hip, circle.axis);
  const Vec3 before = UnitOr(Perpendicular(Swing(circle.axis, axis) * pole, axis), pole);
  const Vec3 bend = Perpendicular(raised - hip, axis);
  const float backwards = std::min(0.0F, glm::dot(bend, before)) *
                          Ramp(Length(ankle - hip) / leg.length(), kFolded, kOpen);
  pole = UnitOr(bend + before * (kPoleMemory * leg.upper - backwards), before);
  const float straighten = Ramp(backwards, 0, -kStraightenedAt * leg.upper);
  return Lerp(ankle, hip + axis * leg.length(), straighten);
}

// Swivels a knee that is under `lowest` up to it, on the side where it is.
Vec3 SwivelKneeUp(const LimbCircle& circle, float lowest, const Vec3& pole) {
  // In distances from hip to ankle: how far the knee may sink, as the rise on offer gets small.
  constexpr float kMostSink = 0.1F;
  constexpr float kAmpleRise = 0.12F;
  constexpr float kNoRise = 0.02F;
  constexpr float kHighestSine = 0.7F;  // Short of the top, where the knee could change sides.
  constexpr float kTravelPerDepth = 2;
  if (circle.Middle(pole).y >= lowest) return pole;
  const Vec3 rising = Perpendicular(kUp, circle.axis);
  const float span = Length(rising) * circle.radius;
  // A leg that is nearly straight or upright would have to swivel far to gain little.
  lowest -= kMostSink * circle.distance * Ramp(span / circle.distance, kAmpleRise, kNoRise);
  if (span < 1e-4F || circle.Middle(pole).y >= lowest) return pole;
  const Vec3 top = UnitOr(rising, pole);
  const Vec3 across = glm::cross(circle.axis, top);
  const float up = Clamp((lowest - circle.centre().y) / span, -1, kHighestSine);
  const Vec3 clear =
      top * up + across * std::copysign(std::sqrt(1 - Square(up)), glm::dot(pole, across));
  // At the bottom of its circle a knee must go far to rise at all, so it goes by degrees.
  const float depth = lowest - circle.Middle(pole).y;
  return UnitOr(pole + NoLongerThan(clear - pole, kTravelPerDepth * depth / circle.radius), pole);
}

// The ankle's place and the foot's turn.
Transform PlaceFoot(Side side, const Foothold& hold, const Vec3& hip, const Targets& targets,
                    const Proportions& proportions, const BodyPose& body) {
  const Limb& leg = proportions.legs[side];
  const Vec3& toe_from_ankle = proportions.offset[OnSide(Bone::kToeL, side)];
  const Vec3 lever = -(hold.turn * toe_from_ankle);
  const Vec3 reach = hip - (hold.toe + lever);
  const float distance = Length(reach);
  const float eased = EasedReach(distance, leg, hold.freedom);
  Transform foot{hold.toe + lever, hold.turn};
  if (eased < distance) {
    foot.orientation = RollOverToe(hold, lever, reach,
                                   (distance - eased) * (1 - kAirborneRollLoss * hold.freedom));
    foot.position = hip + NoLongerThan(hold.toe - foot.orientation * toe_from_ankle - hip, eased);
  }
  foot.position = BesideHip(side, foot.position, hip, leg, body.turn[Bone::kHips]);
  const Target& tracker = targets.tracker(Tracker::kLeftFoot, side);
  if (tracker.present()) {
    const Vec3 ankle = tracker.pose() * (kUp * targets.fit.ankle_lifts[side]);
    foot = Blend(foot, {ankle, tracker.pose().orientation}, tracker.weight());
  }
  const float tolerance = kTrackedFootSink * leg.length() * tracker.weight();
  foot.position.y +=
      std::max(0.0F, Clearance(foot, side, targets.ground[side], proportions) - tolerance);
  if (tracker.present() && targets.fit.trunk_length > 0) {
    // These legs are not the wearer's, so they can reach full stretch when the wearer's do not.
    const Vec3 span = foot.position - hip;
    const Vec3 nearer = hip + NoLongerThan(span, EasedReach(Length(span), leg, 0));
    foot.position = Lerp(foot.position, nearer, tracker.weight());
  }
  return foot;
}

}  // namespace

void Leg::Follow(const Vec3& pole, const Vec3& kneeling, float seconds, float agility,
                 float length) {
  if (pole_ == Vec3(0)) {
    pole_ = pole;
    kneeling_ = kneeling;
  }
  pole_lag_ = pole_ - pole +
              pole_inertia_.Step(pole - pole_, seconds, kFastestKneeTurn * agility,
                                 kGreatestKneeAcceleration * agility);
  kneeling_ += kneeling_inertia_.Step(kneeling - kneeling_, seconds, kFastestKneeling * length,
                                      kGreatestKneelingAcceleration * length);
}

void Leg::Apply(const Carry& carry) {
  for (Vec3* direction :
       {&pole_, &pole_inertia_.velocity, &kneeling_, &kneeling_inertia_.velocity}) {
    *direction = carry.Direction(*direction);
  }
}

void Leg::Solve(const Goal& goal, const Targets& targets, const Proportions& proportions,
                BodyPose& body) {
  const Side side = goal.side;
  const Limb& leg = proportions.legs[side];
  const Ground& ground = targets.ground[side];
  const Vec3& toe_from_ankle = proportions.offset[OnSide(Bone::kToeL, side)];
  const Vec3 hip = body.position[Bone::kHips] +
                   body.turn[Bone::kHips] * proportions.offset[OnSide(Bone::kUpperLegL, side)];
  const Transform foot = PlaceFoot(side, goal.hold, hip, targets, proportions, body);

  LimbCircle circle(leg, hip, foot.position);
  Vec3 pole = KneePole(side, circle, foot.orientation, goal.knee, targets, body);
  const float tracked = targets.tracker(Tracker::kLeftFoot, side).weight();
  const float lowest_knee =
      ground.height + kKneeRadius * leg.length() * (1 - kTrackedKneeDrop * tracked);
  Vec3 kneeling{0};
  if (circle.Middle(pole).y < lowest_knee) {
    kneeling =
        Kneel(leg, lowest_knee, AxisX(body.turn[Bone::kHips]) * Outward(side), circle, pole) -
        foot.position;
  }
  Follow(pole, kneeling, targets.seconds, 1 + kTrackedKneeAgility * tracked, leg.length());
  if (glm::dot(kneeling_, kneeling_) > 1e-10F) {
    circle =
        LimbCircle(leg, hip, foot.position + Level(kneeling_) + kUp * std::max(0.0F, kneeling_.y));
  }
  pole = UnitOr(Perpendicular(pole + pole_lag_, circle.axis), pole);
  pole_ = pole =
      SwivelKneeUp(circle, lowest_knee - kSwivelDepth * kKneeRadius * leg.length(), pole);

  const UpperBoneAxes axes(circle, leg, pole);
  const Quat thigh = FromAxes(glm::cross(axes.along, axes.outer), -axes.along, -axes.outer);
  const Quat shin = thigh * Quat(axes.cos_half_flexion, -axes.sin_half_flexion, 0, 0);
  const Vec3 toe = circle.end() + foot.orientation * toe_from_ankle;

  // Toes on the ground stay flat while the heel rises.
  const float pitch = glm::dot(AxisZ(foot.orientation), ground.normal);
  const float grounded =
      Ramp(toe.y - ground.height - proportions.toes[side].y, kToeBendHeight * leg.length(), 0);
  const float toe_bend = Clamp(pitch, 0, kMostToeBend) * grounded;

  body.turn[OnSide(Bone::kUpperLegL, side)] = thigh;
  body.turn[OnSide(Bone::kLowerLegL, side)] = shin;
  body.turn[OnSide(Bone::kFootL, side)] = foot.orientation;
  body.turn[OnSide(Bone::kToeL, side)] = foot.orientation * SmallTurn({toe_bend, 0, 0});
  body.position[OnSide(Bone::kUpperLegL, side)] = hip;
  body.position[OnSide(Bone::kLowerLegL, side)] = circle.Middle(pole);
  body.position[OnSide(Bone::kFootL, side)] = circle.end();
  body.position[OnSide(Bone::kToeL, side)] = toe;
}

}  // namespace sinew
