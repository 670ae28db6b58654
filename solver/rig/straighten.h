#ifndef SINEW_SOLVER_RIG_STRAIGHTEN_H_
#define SINEW_SOLVER_RIG_STRAIGHTEN_H_

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/joint_places.h"

namespace sinew {

// For each bone, the rotation that takes it from the figure's pose to the T-pose. `places` are in
// the character's axes. `has_mesh` tells a model, which stands on its soles however far its legs
// are apart, from a capture's skeleton, whose feet tilt with its legs.
PerBone<Quat> Straighten(const JointPlaces& places, const BoneMap& map, bool has_mesh);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_STRAIGHTEN_H_
