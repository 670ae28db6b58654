#ifndef SINEW_TESTS_SOLVER_STAGES_BODY_BUILDS_H_
#define SINEW_TESTS_SOLVER_STAGES_BODY_BUILDS_H_

#include "solver/math/segments.h"
#include "solver/rig/humanoid/proportions.h"
#include "solver/rig/measured_rig.h"
#include "tests/solver/support/wearer.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {

// The mannequin's skeleton with short legs and a large head.
inline std::shared_ptr<const Rig> ChibiRig() {
  Model model = MakeMannequin({.mesh = false});
  const auto offset = [&](Bone bone) -> Vec3& {
    return model.nodes[static_cast<int>(bone)].translation;
  };
  for (const Side side : kSides) {
    offset(OnSide(Bone::kEyeL, side)) *= 2.0F;
    for (const Bone bone : {Bone::kLowerLegL, Bone::kFootL}) {
      offset(OnSide(bone, side)) *= 0.6F;
      if (side == kLeft) offset(Bone::kHips).y += offset(bone).y * (0.4F / 0.6F);
    }
  }
  for (Node& node : model.nodes) node.scene_from_bind.reset();
  model.declared_eyes.reset();
  return RigOf(model);
}

inline Proportions ProportionsOf(const std::shared_ptr<const Rig>& rig = MannequinRig()) {
  return Proportions(rig->measured().humanoid);
}

// Moves a standing wearer's head and hands together.
inline void PlaceWearer(const Transform& place, TrackingFrame& frame) {
  const TrackingFrame standing = StandingFrame();
  frame.head = TrackedPose{place * standing.head.value().pose};
  for (const Side side : kSides) {
    frame.hands[side].wrist = TrackedPose{place * standing.hands[side].wrist.value().pose};
  }
}

inline float ShinGap(const Wearer& wearer) {
  return Gap({wearer.Where(Bone::kLowerLegL), wearer.Where(Bone::kFootL)},
             {wearer.Where(Bone::kLowerLegR), wearer.Where(Bone::kFootR)});
}

inline float KneeBend(const Wearer& wearer, Side side = kLeft) {
  return AngleBetween(wearer.Turn(OnSide(Bone::kUpperLegL, side)),
                      wearer.Turn(OnSide(Bone::kLowerLegL, side)));
}

}  // namespace sinew::test

#endif  // SINEW_TESTS_SOLVER_STAGES_BODY_BUILDS_H_
