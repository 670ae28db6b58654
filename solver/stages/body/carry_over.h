#ifndef SINEW_SOLVER_STAGES_BODY_CARRY_OVER_H_
#define SINEW_SOLVER_STAGES_BODY_CARRY_OVER_H_

#include "solver/frame/proposal.h"
#include "solver/frame/targets.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// A proposal describes a person. Hung from the eyes as it is, a rig with a large head or short legs
// would sway and bend its knees far more than they do.

// The mean of the captured people, in eye heights.
inline constexpr float kPersonLeg = 0.52F;
inline constexpr Vec3 kPersonFoot{0, -0.027F, -0.078F};  // From ankle to toe.

// From the eyes to the point between the hip joints, on that person, in eye heights.
Vec3 PersonHips(const Quat& head, const Proposal& proposal);

// Where the rig should have the point between its hip joints: over the person's, and at the height
// at which its legs bend as theirs do.
Vec3 HipsForRig(const Targets& targets, const Proposal& proposal, const Proportions& proportions);

// Moves the proposed toes so that the rig's ankles are where the person's are, whatever its feet.
void FitToesToRig(const Proportions& proportions, Proposal& proposal);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_CARRY_OVER_H_
