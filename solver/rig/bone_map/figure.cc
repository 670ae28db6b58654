#include "solver/rig/bone_map/figure.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <limits>
#include <utility>

namespace sinew {
namespace {

constexpr int kFewestJoints = 10;

// If the joint is a collision volume, its size as bound over its node's. Second Life binds those at
// a twentieth of their nodes' size, and shrinks the nodes to that when it draws.
std::optional<Vec3> VolumeSize(const Skeleton& skeleton, int node) {
  constexpr float kLargestVolume = 0.35F;  // A larger joint was scaled on purpose.
  const std::optional<glm::mat4>& bound = skeleton.nodes()[node].scene_from_bind;
  if (!bound) return std::nullopt;
  Vec3 size(1);
  for (int axis = 0; axis < 3; ++axis) {
    size[axis] = glm::length((*bound)[axis]) / glm::length(skeleton.SceneFromNode(node)[axis]);
  }
  return std::min({size.x, size.y, size.z}) < kLargestVolume ? std::optional(size) : std::nullopt;
}

// A volume that was exported without its joint lies in the middle of its limb, and its node still
// has its offset from that joint.
std::vector<Vec3> FindPivots(const Model& model, const Skeleton& posed) {
  std::vector<Vec3> pivots;
  for (int node = 0; node < posed.size(); ++node) {
    pivots.push_back(posed.Position(node));
    const Node& saved = model.nodes[node];
    if (saved.translation == posed.nodes()[node].translation || !VolumeSize(posed, node)) continue;
    if (saved.parent == kNoNode) {
      pivots.back() -= saved.translation;
    } else if (!model.nodes[saved.parent].scene_from_bind) {
      pivots.back() -= glm::mat3(posed.SceneFromNode(saved.parent)) * saved.translation;
    }
  }
  return pivots;
}

std::vector<Vec3> PoseVertices(const Model& model, const Skeleton& posed) {
  const Skeleton saved(model.nodes);
  std::vector<glm::mat4> saved_from_posed(model.nodes.size(), glm::mat4(1));
  for (int node = 0; node < saved.size(); ++node) {
    const glm::mat4 scene_from_posed =
        glm::scale(posed.SceneFromNode(node), VolumeSize(posed, node).value_or(Vec3(1)));
    if (saved.SceneFromNode(node) == scene_from_posed) continue;
    saved_from_posed[node] = saved.SceneFromNode(node) * glm::inverse(scene_from_posed);
  }
  std::vector<Vec3> positions;
  positions.reserve(model.vertices.size());
  for (const Vertex& vertex : model.vertices) {
    glm::mat4 skin(0);
    for (std::size_t i = 0; i < vertex.nodes.size(); ++i) {
      if (vertex.weights[i] > 0) skin += vertex.weights[i] * saved_from_posed[vertex.nodes[i]];
    }
    // Undoing the blend is exact, unless the blend has crushed the vertex.
    const glm::mat3 linear(skin);
    positions.push_back(glm::determinant(linear) > 0.05F
                            ? glm::inverse(linear) * (vertex.position - Vec3(skin[3]))
                            : vertex.position);
  }
  return positions;
}

std::vector<bool> FindPossibleBones(const Skeleton& skeleton) {
  const std::vector<Node>& nodes = skeleton.nodes();
  const bool has_skeleton = std::ranges::count_if(nodes, &Node::is_joint) >= kFewestJoints;
  std::vector<bool> possible(nodes.size(), true);
  if (!has_skeleton) {
    // A mesh that ends a branch is a rigid part, unless all the bones are meshes.
    for (int node = 0; node < skeleton.size(); ++node) {
      const int parent = skeleton.Parent(node);
      possible[node] = !nodes[node].has_mesh || !skeleton.Children(node).empty() ||
                       (parent != kNoNode && nodes[parent].has_mesh);
    }
    return possible;
  }
  for (int node = 0; node < skeleton.size(); ++node) {
    const int parent = skeleton.Parent(node);
    const bool continues_skeleton = !nodes[node].has_mesh && parent != kNoNode && possible[parent];
    possible[node] = nodes[node].is_joint || continues_skeleton;
  }
  // A node that moves no vertex is often left out of the skin, though bones hang from it.
  for (int node = skeleton.size() - 1; node >= 0; --node) {
    if (possible[node] && skeleton.Parent(node) != kNoNode) possible[skeleton.Parent(node)] = true;
  }
  return possible;
}

std::vector<ParsedName> ParseNames(const Skeleton& skeleton, const std::vector<bool>& wanted) {
  std::vector<std::string_view> texts;
  for (int node = 0; node < skeleton.size(); ++node) {
    if (wanted[node]) texts.emplace_back(skeleton.Name(node));
  }
  std::vector<ParsedName> parsed = ParseBoneNames(texts);
  std::vector<ParsedName> names(wanted.size());
  for (std::size_t node = 0, next = 0; node < names.size(); ++node) {
    if (wanted[node]) names[node] = std::move(parsed[next++]);
  }
  return names;
}

void MeasureBranches(Figure& figure) {
  const Skeleton& skeleton = figure.skeleton;
  figure.living_tips.resize(skeleton.size());
  figure.reach.resize(skeleton.size());
  Vec3 low(std::numeric_limits<float>::max());
  Vec3 high = -low;
  const int root = skeleton.LargestRoot();
  int moving = 0;
  for (int node = 0; node < skeleton.size(); ++node) {
    moving += figure.may_be_bone[node] && figure.patches[node].vertices > 0 ? 1 : 0;
  }
  // A mesh that the skeleton does not move, such as a prop's, tells nothing about the skeleton.
  figure.has_skin = moving >= kFewestJoints / 2;
  for (int node = skeleton.size() - 1; node >= 0; --node) {
    const bool lives = figure.has_skin ? figure.weighted[node] || figure.patches[node].vertices > 0
                                       : !IsControlName(figure.names[node]);
    if (lives && figure.may_be_bone[node]) {
      figure.living_tips[node] = std::max(figure.living_tips[node], 1);
    }
    const bool is_bound = figure.has_skin || skeleton.nodes()[node].scene_from_bind;
    if (lives && figure.may_be_bone[node] && (is_bound || skeleton.IsAtOrAbove(root, node))) {
      low = glm::min(low, skeleton.Position(node));
      high = glm::max(high, skeleton.Position(node));
    }
    const int parent = skeleton.Parent(node);
    if (parent == kNoNode || !figure.IsLiving(node)) continue;
    figure.living_tips[parent] += figure.living_tips[node];
    figure.reach[parent] =
        std::max(figure.reach[parent], figure.reach[node] + skeleton.Distance(parent, node));
  }
  figure.extent = std::max({high.x - low.x, high.y - low.y, high.z - low.z, 1e-12F});
}

}  // namespace

bool Figure::IsTip(int node) const {
  if (has_skin) return !IsLiving(node) && skeleton.Children(node).empty();
  return skeleton.Children(node).empty() && IsTipName(names[node]);
}

Figure MakeFigure(const Model& model, std::vector<Node> nodes) {
  Figure figure{Skeleton(std::move(nodes))};
  figure.vertices = PoseVertices(model, figure.skeleton);
  figure.pivots = FindPivots(model, figure.skeleton);
  figure.may_be_bone = FindPossibleBones(figure.skeleton);
  figure.names = ParseNames(figure.skeleton, figure.may_be_bone);
  figure.patches.resize(model.nodes.size());
  figure.weighted.resize(model.nodes.size());
  for (std::size_t i = 0; i < model.vertices.size(); ++i) {
    const Vertex& vertex = model.vertices[i];
    for (std::size_t k = 0; k < vertex.nodes.size(); ++k) {
      if (vertex.weights[k] > 0) figure.weighted[vertex.nodes[k]] = true;
    }
    if (vertex.weights[0] <= 0) continue;
    int node = vertex.nodes[0];
    // A rigid part belongs to the bone that it hangs from.
    while (figure.skeleton.Parent(node) != kNoNode && !figure.may_be_bone[node]) {
      node = figure.skeleton.Parent(node);
    }
    SkinPatch& patch = figure.patches[node];
    patch.low = patch.vertices == 0 ? figure.vertices[i] : glm::min(patch.low, figure.vertices[i]);
    patch.high =
        patch.vertices == 0 ? figure.vertices[i] : glm::max(patch.high, figure.vertices[i]);
    const Vec3 offset = figure.vertices[i] - patch.centre;
    patch.centre += offset / static_cast<float>(++patch.vertices);
    patch.scatter += glm::dot(offset, figure.vertices[i] - patch.centre);
  }
  MeasureBranches(figure);
  const float claimed = model.metres_per_unit * figure.extent;
  figure.metres_per_unit =
      claimed > 0.4F && claimed < 2.6F ? model.metres_per_unit : 1.6F / figure.extent;
  return figure;
}

}  // namespace sinew
