#include "solver/rig/bone_map/skeleton.h"

#include <algorithm>
#include <utility>

#include "solver/math/node_matrices.h"

namespace sinew {

Skeleton::Skeleton(std::vector<Node> nodes)
    : nodes_(std::move(nodes)),
      scene_from_node_(nodes_.size()),
      children_(nodes_.size()),
      descendants_(nodes_.size()),
      depth_first_(nodes_.size()),
      order_(nodes_.size()) {
  for (int node = size() - 1; node >= 0; --node) {
    if (Parent(node) != kNoNode) descendants_[Parent(node)] += descendants_[node] + 1;
  }
  std::vector<int> next_child_place(nodes_.size());
  int next_root_place = 0;
  for (int node = 0; node < size(); ++node) {
    const int parent = Parent(node);
    scene_from_node_[node] = LocalMatrix(nodes_[node]);
    if (parent != kNoNode) {
      scene_from_node_[node] = scene_from_node_[parent] * scene_from_node_[node];
      children_[parent].push_back(node);
    }
    int& place = parent == kNoNode ? next_root_place : next_child_place[parent];
    order_[node] = place;
    depth_first_[place] = node;
    next_child_place[node] = place + 1;
    place += descendants_[node] + 1;
  }
}

int Skeleton::LargestRoot() const {
  return static_cast<int>(std::ranges::max_element(descendants_) - descendants_.begin());
}

bool Skeleton::IsAncestor(int ancestor, int node) const {
  return ancestor != kNoNode && node != kNoNode && order_[node] > order_[ancestor] &&
         order_[node] <= order_[ancestor] + descendants_[ancestor];
}

int Skeleton::CommonAncestor(int a, int b) const {
  while (a != kNoNode && !IsAtOrAbove(a, b)) a = Parent(a);
  return a;
}

int Skeleton::AncestorAtDistance(int node, float distance) const {
  int at = node == kNoNode ? kNoNode : Parent(node);
  while (at != kNoNode && Distance(at, node) < distance) at = Parent(at);
  return at;
}

int Skeleton::AncestorWithChildren(int node, int count) const {
  int at = node == kNoNode ? kNoNode : Parent(node);
  while (at != kNoNode && std::ssize(children_[at]) < count) at = Parent(at);
  return at;
}

std::vector<int> Skeleton::Between(int ancestor, int node) const {
  std::vector<int> path;
  if (node == kNoNode || (ancestor != kNoNode && !IsAncestor(ancestor, node))) return path;
  for (int at = Parent(node); at != ancestor; at = Parent(at)) path.push_back(at);
  std::ranges::reverse(path);
  return path;
}

}  // namespace sinew
