#include "tools/sheet/subject.h"

#include <algorithm>
#include <cmath>

#include "solver/math/node_matrices.h"

namespace sinew {
namespace {

Colour BoneColour(Bone bone) {
  if (bone == Bone::kEyeL || bone == Bone::kEyeR) return Colour(0.1F);
  const std::optional<Side> side = SideOf(bone);
  if (!side || bone == Bone::kShoulderL || bone == Bone::kShoulderR) return {0.86F, 0.85F, 0.82F};
  return *side == kLeft ? Colour(0.5F, 0.7F, 1) : Colour(1, 0.66F, 0.4F);
}

}  // namespace

Subject::Subject(const Model& model, const Rig* rig)
    : model_(model), rig_(rig), node_from_scene_(SceneFromNodes(model.nodes)) {
  for (glm::mat4& matrix : node_from_scene_) matrix = glm::inverse(matrix);
  std::vector<std::optional<Bone>> bones(model.nodes.size());
  for (const Bone bone : kBones) {
    if (const auto node = rig != nullptr ? rig->NodeOf(bone) : std::nullopt) bones[*node] = bone;
  }
  for (std::size_t index = 0; index < bones.size(); ++index) {
    const Node& node = model.nodes[index];
    const bool has_parent = node.parent >= 0;
    const Colour inherited = has_parent ? node_colours_[node.parent] : BoneColour(Bone::kHips);
    node_colours_.push_back(bones[index] ? BoneColour(*bones[index]) : inherited);
    is_bone_.push_back(rig == nullptr || bones[index] || (has_parent && is_bone_[node.parent]));
  }
}

std::vector<Vec3> Subject::Points(const Shot& shot) const {
  std::vector<Vec3> points;
  std::vector<glm::mat4> moves;
  for (std::size_t node = 0; node < node_from_scene_.size(); ++node) {
    moves.push_back(shot.world_from_node[node] * node_from_scene_[node]);
    if (!has_mesh() && is_bone_[node]) points.emplace_back(shot.world_from_node[node][3]);
  }
  for (const Vertex& vertex : model_.vertices) {
    Vec3& point = points.emplace_back(0);
    for (std::size_t i = 0; i < vertex.nodes.size() && vertex.weights[i] > 0; ++i) {
      point += vertex.weights[i] * Vec3(moves[vertex.nodes[i]] * glm::vec4(vertex.position, 1));
    }
  }
  return points;
}

float Subject::Heading(const Shot& shot) const {
  if (rig_ == nullptr) return 0;
  const std::optional<int> left = rig_->NodeOf(Bone::kUpperLegL);
  const std::optional<int> right = rig_->NodeOf(Bone::kUpperLegR);
  if (!left || !right) return 0;
  const Vec3 across = shot.world_from_node[*right][3] - shot.world_from_node[*left][3];
  return std::atan2(-across.z, across.x);
}

void Subject::DrawShadow(const std::vector<Vec3>& points, Canvas& canvas) const {
  const auto flat = [&](std::uint32_t index) {
    return ShadedPoint{{points[index].x, 0, points[index].z}, Colour(0.78F, 0.79F, 0.82F)};
  };
  for (const auto& [a, b, c] : model_.triangles) canvas.DrawTriangle({flat(a), flat(b), flat(c)});
}

void Subject::DrawMesh(const std::vector<Vec3>& points, Canvas& canvas) const {
  std::vector<Vec3> normals(points.size(), Vec3(0));
  for (const auto& [a, b, c] : model_.triangles) {
    const Vec3 area = glm::cross(points[b] - points[a], points[c] - points[a]);
    for (const std::uint32_t corner : {a, b, c}) normals[corner] += area;
  }
  const auto shaded = [&](std::uint32_t index) {
    const Vec3 normal = normals[index] / std::max(glm::length(normals[index]), 1e-20F);
    const Colour& colour = node_colours_[model_.vertices[index].nodes[0]];
    return ShadedPoint{points[index], canvas.Shade(colour, normal)};
  };
  for (const auto& [a, b, c] : model_.triangles) {
    canvas.DrawTriangle({shaded(a), shaded(b), shaded(c)});
  }
}

void Subject::DrawSkeleton(const Shot& shot, Canvas& canvas) const {
  const float thinnest = 1.5F * canvas.metres_per_pixel();
  for (std::size_t node = 0; node < is_bone_.size(); ++node) {
    const int parent = model_.nodes[node].parent;
    if (parent < 0 || !is_bone_[parent]) continue;
    const Vec3 start = shot.world_from_node[parent][3];
    const Vec3 end = shot.world_from_node[node][3];
    const float limb = has_mesh() ? 0 : std::min(0.15F * glm::distance(start, end), 0.018F);
    const float radius = std::max(thinnest, limb);
    canvas.DrawCapsule({start, end, radius}, node_colours_[parent] * (has_mesh() ? 0.3F : 0.9F));
    canvas.DrawCapsule({end, end, radius + thinnest}, Colour(0.3F));
  }
}

}  // namespace sinew
