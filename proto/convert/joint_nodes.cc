#include "sinew/joint_nodes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "sinew/convert_geometry.h"

namespace sinew {

std::vector<std::optional<Namesake>> FindNamesakes(std::span<const Node> nodes) {
  std::map<std::string_view, int> bearers;
  for (const Node& node : nodes) ++bearers[node.name];
  std::map<std::pair<std::string_view, std::string_view>, int> seen;
  std::vector<std::optional<Namesake>> namesakes(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (bearers[nodes[i].name] == 1) continue;
    std::string_view below;
    if (const int parent = nodes[i].parent; parent >= 0) {
      below = namesakes[parent].value_or(Namesake{nodes[parent].name}).below;
    }
    namesakes[i] = {below, seen[{nodes[i].name, below}]++};
  }
  return namesakes;
}

std::vector<int> NodesOfJoints(std::span<const Node> nodes, const v1::Layout& layout) {
  const std::vector<std::optional<Namesake>> namesakes = FindNamesakes(nodes);
  std::vector<int> found;
  for (const v1::Joint& joint : layout.joints()) {
    std::vector<int> fitting;
    for (int node = 0; node < std::ssize(nodes); ++node) {
      const Namesake own = namesakes[node].value_or(Namesake());
      const bool is_meant =
          !joint.has_namesake() || (own.below == joint.below() && own.index == joint.namesake());
      if (joint.has_node() ? nodes[node].file_index == joint.node()
                           : nodes[node].name == joint.name() && is_meant) {
        fitting.push_back(node);
      }
    }
    // A recording may give a name alone, and then the rest position decides.
    const auto gap = [&](int node) {
      return glm::distance(nodes[node].translation, FromProto(joint.rest().position()));
    };
    found.push_back(fitting.empty() ? -1 : std::ranges::min(fitting, {}, gap));
  }
  return found;
}

}  // namespace sinew
