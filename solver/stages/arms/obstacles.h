#ifndef SINEW_SOLVER_STAGES_ARMS_OBSTACLES_H_
#define SINEW_SOLVER_STAGES_ARMS_OBSTACLES_H_

#include <span>

#include "solver/math/segments.h"
#include "solver/rig/equipment/equipped_rig.h"
#include "solver/rig/shape/capsule_batch.h"
#include "solver/stages/arms/arms.h"

namespace sinew {

inline constexpr PartSet kTrunkSlices = SetOf(BodyPart::kNeck) - 1;
inline constexpr PartSet kTrunkAndLegs = SetOf(BodyPart::kUpperArmL) - 1;

constexpr PartSet LegParts(Side side) {
  return SetOf(OnSide(BodyPart::kThighL, side)) | SetOf(OnSide(BodyPart::kCalfL, side));
}
constexpr PartSet ArmParts(Side side) {
  return SetOf(OnSide(BodyPart::kUpperArmL, side)) | SetOf(OnSide(BodyPart::kForearmL, side)) |
         SetOf(OnSide(BodyPart::kHandL, side));
}

// How a probe gets out of a part.
struct Contact {
  float depth = 0;
  Vec3 normal{0};
  Vec3 point{0};  // On the probe's axis.
  BodyPart part = BodyPart::kPelvis;
};

// The capsules of a posed body.
class Obstacles {
 public:
  // The arms count once they are placed.
  Obstacles(const EquippedRig& equipped, const BodyPose& body) : equipped_(equipped) {
    PlaceBody(body);
  }

  void PlaceBody(const BodyPose& body);
  void PlaceArm(Side side, const ArmPlace& arm);

  // Of `parts`, those that are placed and have a size.
  PartSet Solid(PartSet parts) const { return parts & solid_; }
  Capsule At(BodyPart part) const { return batch_.Get(part); }

  // What a probe is against must be solid.
  void Find(std::span<const Probe> probes, Overlap* overlaps) const;
  Overlap Find(const Probe& probe) const;
  Contact ContactOf(const Capsule& probe, const Overlap& overlap) const;

 private:
  void Put(BodyPart part, const Capsule& capsule);

  CapsuleBatch batch_;
  const EquippedRig& equipped_;
  PartSet solid_ = 0;
  Vec3 up_{0};
  Vec3 ahead_{0};
};

// The free part of an upper arm and its forearm, each `margin` thicker.
inline std::array<Capsule, 2> ArmCapsules(const ArmGirth& girth, const ArmPlace& arm,
                                          float margin) {
  return {
      {{Lerp(arm.shoulder, arm.elbow, girth.buried_share), arm.elbow, girth.upper + margin},
       {arm.elbow, Lerp(arm.elbow, arm.hand.position, girth.forearm_share), girth.lower + margin}}};
}

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_ARMS_OBSTACLES_H_
