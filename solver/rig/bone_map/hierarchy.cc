#include "sinew/hierarchy.h"

#include <utility>

#include "solver/rig/bone_map/skeleton.h"

namespace sinew {
namespace {

template <typename Search>
std::optional<int> SearchNodes(std::span<const Node> nodes, int node, Search search) {
  if (node < 0 || std::cmp_greater_equal(node, nodes.size())) return std::nullopt;
  const int found = search(Skeleton({nodes.begin(), nodes.end()}));
  return found == kNoNode ? std::nullopt : std::optional(found);
}

}  // namespace

std::optional<int> NearestAncestorAtDistance(std::span<const Node> nodes, int node,
                                             float distance) {
  return SearchNodes(nodes, node,
                     [&](const Skeleton& tree) { return tree.AncestorAtDistance(node, distance); });
}

std::optional<int> FirstAncestorWithChildren(std::span<const Node> nodes, int node, int count) {
  return SearchNodes(nodes, node,
                     [&](const Skeleton& tree) { return tree.AncestorWithChildren(node, count); });
}

}  // namespace sinew
