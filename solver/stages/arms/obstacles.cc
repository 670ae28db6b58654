#include "solver/stages/arms/obstacles.h"

namespace sinew {

void Obstacles::Put(BodyPart part, const Capsule& capsule) {
  batch_.Set(part, capsule);
  if (equipped_.capsules[part].radius > 0) solid_ |= SetOf(part);
}

void Obstacles::PlaceBody(const BodyPose& body) {
  for (int index = 0; index < static_cast<int>(BodyPart::kUpperArmL); ++index) {
    const auto part = static_cast<BodyPart>(index);
    Put(part, Placed(JointOf(body, equipped_.carriers[part]), equipped_.capsules[part]));
  }
  const Quat& waist = body.turn[equipped_.carriers[BodyPart::kChest]];
  up_ = AxisY(waist);
  ahead_ = -AxisZ(waist);
}

void Obstacles::PlaceArm(Side side, const ArmPlace& arm) {
  const auto [upper, lower] = ArmCapsules(equipped_.arms[side], arm, 0);
  const BodyPart hand = OnSide(BodyPart::kHandL, side);
  Put(OnSide(BodyPart::kUpperArmL, side), {arm.shoulder, arm.elbow, upper.radius});
  Put(OnSide(BodyPart::kForearmL, side), lower);
  Put(hand, Placed(arm.hand, equipped_.capsules[hand]));
}

void Obstacles::Find(std::span<const Probe> probes, Overlap* overlaps) const {
  static const OverlapKernel kKernel = VectorOverlaps();
  kKernel(batch_, probes, overlaps);
}

Overlap Obstacles::Find(const Probe& probe) const {
  Overlap overlap;
  Find({&probe, 1}, &overlap);
  return overlap;
}

Contact Obstacles::ContactOf(const Capsule& probe, const Overlap& overlap) const {
  const NearestPoints nearest(probe, At(overlap.part));
  Contact contact{overlap.depth, UnitOr(nearest.apart, ahead_),
                  Lerp(probe.start, probe.end, nearest.share), overlap.part};
  // The way out of a slice of the trunk never leads into the next one.
  const float rise = glm::dot(contact.normal, up_);
  const BodyPart open_end = rise > 0 ? BodyPart::kUpperChest : BodyPart::kPelvis;
  if (overlap.part <= BodyPart::kNeck && overlap.part != open_end) {
    const Vec3 level = contact.normal - up_ * rise;
    contact.normal = UnitOr(level, ahead_);
    contact.depth /= std::max(Length(level), 0.8F);
  }
  return contact;
}

}  // namespace sinew
