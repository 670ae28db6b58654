#ifndef SINEW_SOLVER_MATH_NODE_MATRICES_H_
#define SINEW_SOLVER_MATH_NODE_MATRICES_H_

#include <span>
#include <vector>

#include "sinew/model.h"
#include "solver/math/matrix.h"

namespace sinew {

// Parent from node.
inline glm::mat4 LocalMatrix(const Node& node) {
  return ComposeMatrix(node.translation, node.rotation, node.scale);
}

inline std::vector<glm::mat4> SceneFromNodes(std::span<const Node> nodes) {
  std::vector<glm::mat4> placed;
  placed.reserve(nodes.size());
  for (const Node& node : nodes) {
    placed.push_back(node.parent < 0 ? LocalMatrix(node) : placed[node.parent] * LocalMatrix(node));
  }
  return placed;
}

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_NODE_MATRICES_H_
