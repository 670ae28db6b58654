#ifndef SINEW_SOLVER_FRAME_PLACEMENT_H_
#define SINEW_SOLVER_FRAME_PLACEMENT_H_

#include "sinew/geometry.h"

namespace sinew {

// A point of the body goes into the world as world_from_body * (scale * point).
struct Placement {
  Transform ToWorld(const Transform& in_body) const {
    return world_from_body * Transform{in_body.position * scale, in_body.orientation};
  }

  Transform world_from_body;
  float scale = 1;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_FRAME_PLACEMENT_H_
