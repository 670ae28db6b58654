#ifndef SINEW_HIERARCHY_H_
#define SINEW_HIERARCHY_H_

// The searches from which bones are found by topology, for callers that map a skeleton themselves
// and pass the result as overrides. Nodes come after their parents, as in a Model.

#include <optional>
#include <span>

#include "sinew/model.h"

namespace sinew {

// The nearest ancestor that lies at least `distance` from the node, in the scene's units.
std::optional<int> NearestAncestorAtDistance(std::span<const Node> nodes, int node, float distance);

// The nearest ancestor that has at least `count` children.
std::optional<int> FirstAncestorWithChildren(std::span<const Node> nodes, int node, int count);

}  // namespace sinew

#endif  // SINEW_HIERARCHY_H_
