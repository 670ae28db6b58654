#include "solver/bone_map/figure.h"

#include <algorithm>
#include <utility>

namespace sinew {
namespace {

std::vector<Vec3> PoseVertices(const Model& model, const Skeleton& posed) {
  const Skeleton saved(model.nodes);
  std::vector<glm::mat4> saved_from_posed(model.nodes.size(), glm::mat4(1));
  for (int node = 0; node < saved.size(); ++node) {
    if (saved.SceneFromNode(node) == posed.SceneFromNode(node)) continue;
    saved_from_posed[node] = saved.SceneFromNode(node) * glm::inverse(posed.SceneFromNode(node));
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
  constexpr int kFewestJoints = 10;
  const std::vector<Node>& nodes = skeleton.nodes();
  const bool has_skeleton = std::ranges::count_if(nodes, &Node::is_joint) >= kFewestJoints;
  std::vector<bool> possible(nodes.size(), true);
  if (!has_skeleton) return possible;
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

}  // namespace

Figure MakeFigure(const Model& model, std::vector<Node> nodes) {
  Figure figure{Skeleton(std::move(nodes))};
  figure.vertices = PoseVertices(model, figure.skeleton);
  figure.may_be_bone = FindPossibleBones(figure.skeleton);
  figure.names = ParseNames(figure.skeleton, figure.may_be_bone);
  figure.flesh.resize(model.nodes.size());
  figure.weighted.resize(model.nodes.size());
  for (std::size_t i = 0; i < model.vertices.size(); ++i) {
    const Vertex& vertex = model.vertices[i];
    for (std::size_t k = 0; k < vertex.nodes.size(); ++k) {
      if (vertex.weights[k] > 0) figure.weighted[vertex.nodes[k]] = true;
    }
    if (vertex.weights[0] <= 0) continue;
    int node = vertex.nodes[0];
    // A rigid part belongs to the bone that it hangs from.
    while (figure.skeleton.Parent(node) != kNoNode &&
           (!figure.may_be_bone[node] ||
            (model.nodes[node].has_mesh && figure.skeleton.Children(node).empty() &&
             figure.skeleton.Distance(node, figure.skeleton.Parent(node)) == 0))) {
      node = figure.skeleton.Parent(node);
    }
    Flesh& flesh = figure.flesh[node];
    flesh.centre += (figure.vertices[i] - flesh.centre) / static_cast<float>(++flesh.vertices);
  }
  return figure;
}

}  // namespace sinew
