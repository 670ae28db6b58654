#ifndef SINEW_SOLVER_STAGES_BODY_ANKLE_H_
#define SINEW_SOLVER_STAGES_BODY_ANKLE_H_

#include "solver/stages/body/feet.h"

namespace sinew {

// The height by which a foot's ankle would have to rise for neither heel nor toe to be under the
// ground. It is negative for a foot in the air.
float DepthInGround(const Transform& foot, Side side, const Ground& ground,
                    const Proportions& proportions);

// How much of its length a leg uses to span `distance`. Near full stretch a knee snaps for a small
// move of the foot, so the foot gives first: a little if it is planted, and more in the air.
float EasedReach(float distance, const Limb& leg, float freedom);

// The ankle's place and the foot's turn, for an ankle no further than `reach` from the hip. A foot
// that is too far rolls over its toe, and then is pulled off its place.
Transform FootWithinReach(const Foothold& hold, const Vec3& toe_from_ankle, const Vec3& hip,
                          float reach);

// The turn of a foot whose ankle is too low, tipped until its toe is at `lowest`.
Quat ToeRaised(const Transform& foot, const Vec3& toe_from_ankle, float lowest);

// A foot cannot come nearer to its hip than a folded leg allows, so it passes outside a low one.
Vec3 BesideHip(const Vec3& ankle, const Vec3& hip, const Limb& leg, const Vec3& outward);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_ANKLE_H_
