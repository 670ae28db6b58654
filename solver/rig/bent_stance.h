#ifndef SINEW_SOLVER_RIG_BENT_STANCE_H_
#define SINEW_SOLVER_RIG_BENT_STANCE_H_

#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/joint_places.h"

namespace sinew {

// Metres by which a figure with an animal's legs, on its toes or with a hock, stands lower than it
// would with straight knees. It is 0 for a person's legs, whose bend is only a pose. `upright` is
// in metres and the character's axes, and `ankle_height` in metres over the soles.
float MeasureStanceDrop(const Skeleton& skeleton, const BoneMap& map, const JointPlaces& upright,
                        float ankle_height);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BENT_STANCE_H_
