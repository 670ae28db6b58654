#ifndef SINEW_SOLVER_RIG_BONE_MAP_SKELETON_H_
#define SINEW_SOLVER_RIG_BONE_MAP_SKELETON_H_

#include <glm/mat4x4.hpp>
#include <span>
#include <string>
#include <vector>

#include "sinew/model.h"

namespace sinew {

inline constexpr int kNoNode = -1;

// A tree of nodes in one pose, with what is needed to walk it. Lengths are in the file's units.
class Skeleton {
 public:
  // Every node comes after its parent.
  explicit Skeleton(std::vector<Node> nodes);

  int size() const { return static_cast<int>(nodes_.size()); }
  const std::vector<Node>& nodes() const { return nodes_; }
  const std::string& Name(int node) const { return nodes_[node].name; }
  int Parent(int node) const { return nodes_[node].parent; }
  std::span<const int> Children(int node) const { return children_[node]; }
  int DescendantCount(int node) const { return descendants_[node]; }

  int LargestRoot() const;  // The one with most descendants.

  const glm::mat4& SceneFromNode(int node) const { return scene_from_node_[node]; }
  Vec3 Position(int node) const { return Vec3(scene_from_node_[node][3]); }
  float Distance(int a, int b) const { return glm::distance(Position(a), Position(b)); }

  // Strictly above. False if either is kNoNode.
  bool IsAncestor(int ancestor, int node) const;
  bool IsAtOrAbove(int ancestor, int node) const {
    return node != kNoNode && (ancestor == node || IsAncestor(ancestor, node));
  }
  // The lowest node at or above both; kNoNode if they have different roots.
  int CommonAncestor(int a, int b) const;
  // The nodes strictly between the two, from the top. `ancestor` may be kNoNode.
  std::vector<int> Between(int ancestor, int node) const;
  // The nearest ancestor at least that far away, or with at least that many children; or kNoNode.
  int AncestorAtDistance(int node, float distance) const;
  int AncestorWithChildren(int node, int count) const;
  // The node and all below it, parents first.
  std::span<const int> Subtree(int node) const {
    return std::span(depth_first_).subspan(order_[node], descendants_[node] + 1);
  }

 private:
  std::vector<Node> nodes_;
  std::vector<glm::mat4> scene_from_node_;
  std::vector<std::vector<int>> children_;
  std::vector<int> descendants_;
  std::vector<int> depth_first_;
  std::vector<int> order_;  // Each node's place in depth_first_.
};

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_SKELETON_H_
