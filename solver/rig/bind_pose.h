#ifndef SINEW_SOLVER_RIG_BIND_POSE_H_
#define SINEW_SOLVER_RIG_BIND_POSE_H_

#include <optional>
#include <vector>

#include "sinew/model.h"

namespace sinew {

// The model's nodes as its skin was bound. None if that is how they were saved, if the file does
// not say, or if what it says does not fit the skeleton. Nodes that hold no pose of the skeleton
// at all give way to the skin. Scales stay as saved, and so does a transform that differs only by
// rounding.
std::optional<std::vector<Node>> NodesAsBound(const Model& model);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BIND_POSE_H_
