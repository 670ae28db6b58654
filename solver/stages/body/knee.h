#ifndef SINEW_SOLVER_STAGES_BODY_KNEE_H_
#define SINEW_SOLVER_STAGES_BODY_KNEE_H_

// The way that a knee points, as a unit vector across the line from hip to ankle.

#include "solver/frame/target.h"
#include "solver/frame/two_bone.h"

namespace sinew {

// The knee's hinge lies between the pelvis's and the foot's sideways axes, so it goes over the toes
// however the body lies. `nudge` is as FootProposal::knee, and `swing` the tangent of a further
// turn to the right. A tracker overrides both.
Vec3 KneePole(const LimbCircle& circle, const Quat& pelvis, const Quat& foot, Vec3 nudge,
              float swing, const Target& tracker);

// Keeps a knee from being under `lowest`, as in kneeling: the thigh swings up, and the foot is
// drawn along the floor. A leg that would then bend backwards lies straight. Returns the new ankle.
Vec3 Kneel(const Limb& leg, float lowest, const Vec3& outward, const LimbCircle& circle,
           Vec3& pole);

// Swivels a knee that is under `lowest` up to it, on the side where it is.
Vec3 SwivelKneeUp(const LimbCircle& circle, float lowest, const Vec3& pole);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_KNEE_H_
