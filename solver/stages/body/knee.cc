#include "solver/stages/body/knee.h"

namespace sinew {

// The values in this file were tuned on motion capture.

Vec3 KneePole(const LimbCircle& circle, const Quat& pelvis, const Quat& foot, Vec3 nudge,
              float swing, const Target& tracker) {
  constexpr float kPelvisWeight = 0.6F;  // The prior was trained with these two.
  constexpr float kFootWeight = 0.45F;
  constexpr float kSplayWeight = 0.6F;       // Decides where the hinge says little.
  constexpr float kTrackerWeight = 20;       // Outweighs the others once the knee is a little bent.
  constexpr float kLeastAhead = 0.5F;        // No nudge turns a knee backwards,
  constexpr float kMostAsideTangent = 2.2F;  // or over 66 degrees aside.
  const Vec3 hinge = AxisX(pelvis) * kPelvisWeight + AxisX(foot) * kFootWeight;
  // A leg that lies along the hinge has its knee up and forward.
  const Vec3 splay =
      (AxisY(pelvis) - AxisZ(pelvis)) * (kSplayWeight * Square(glm::dot(hinge, circle.axis)));
  const Vec3 natural =
      UnitOr(glm::cross(hinge, circle.axis) + Perpendicular(splay, circle.axis), -AxisZ(pelvis));

  const Vec3 sideways = glm::cross(circle.axis, natural);
  nudge += sideways * swing;
  if (tracker.present()) {
    const Vec3 seen = (tracker.pose().position - circle.root) * (kTrackerWeight / circle.distance);
    nudge = Lerp(nudge, seen, Square(tracker.weight()));
  }
  const float ahead = std::max(1 + glm::dot(nudge, natural), kLeastAhead);
  const float aside =
      Clamp(glm::dot(nudge, sideways) / ahead, -kMostAsideTangent, kMostAsideTangent);
  return UnitOr(Perpendicular(natural + sideways * aside, circle.axis), natural);
}

Vec3 Kneel(const Limb& leg, float lowest, const Vec3& outward, const LimbCircle& circle,
           Vec3& pole) {
  constexpr float kSpreadPerDepth = 2;  // Sideways, for each unit that the knee is too low.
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

Vec3 SwivelKneeUp(const LimbCircle& circle, float lowest, const Vec3& pole) {
  // In distances from hip to ankle: how far the knee may sink, as the rise on offer gets small.
  constexpr float kMostSink = 0.1F;
  constexpr float kAmpleRise = 0.12F;
  constexpr float kNoRise = 0.02F;
  constexpr float kHighestSine = 0.7F;  // Short of the top, where the knee could change sides.
  constexpr float kTravelPerDepth = 2;  // Round its circle, for each unit that it is too low.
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

}  // namespace sinew
