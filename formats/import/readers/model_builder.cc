#include "formats/import/readers/model_builder.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/gtc/matrix_transform.hpp>
#include <limits>
#include <span>

#include "formats/import/readers/readers.h"
#include "solver/math/node_matrices.h"

namespace sinew::import {
namespace {

constexpr std::size_t kTrianglesPerVertex = 4;  // A closed surface has two.
constexpr std::size_t kMostJointsVoting = 256;
constexpr std::uint32_t kUnusedVertex = std::numeric_limits<std::uint32_t>::max();

float SignedScale(const glm::mat4& matrix) {
  return static_cast<float>(std::cbrt(glm::determinant(glm::dmat3(matrix))));
}

bool IsInvertible(const glm::mat4& matrix) {
  return std::isnormal(glm::determinant(matrix)) && std::isfinite(glm::length(matrix[3]));
}

bool IsScaledEvenly(const glm::mat4& matrix) {
  const auto [least, most] =
      std::minmax({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
  return most < 1.02F * least;
}

// A joint as it was bound, in the mesh's space, and as the file was saved, in the scene.
struct JointPlaces {
  glm::vec4 bound;
  glm::vec4 saved;
};

float MeanJointGap(std::span<const JointPlaces> joints, const glm::mat4& scene_from_mesh) {
  float sum = 0;
  for (const JointPlaces& joint : joints) {
    sum += glm::distance(scene_from_mesh * joint.bound, joint.saved);
  }
  return sum / static_cast<float>(joints.size());
}

glm::mat4 BestFit(std::span<const JointPlaces> joints, const std::vector<glm::mat4>& candidates) {
  return std::ranges::min(candidates, {},
                          [&](const glm::mat4& matrix) { return MeanJointGap(joints, matrix); });
}

// Whether two matrices differ by no more than a saved pose can explain.
bool ScaleAndTurnAgree(const glm::mat4& one, const glm::mat4& other) {
  if (!(std::abs((SignedScale(one) / SignedScale(other)) - 1) < 0.02F)) return false;
  const auto agrees = [&](int axis) {
    return glm::dot(glm::normalize(one[axis]), glm::normalize(other[axis])) > 0.8F;
  };
  return agrees(0) && agrees(1) && agrees(2);
}

Vertex PlaceVertex(const Mesh& mesh, std::span<const glm::mat4> skinning, std::uint32_t index) {
  const glm::vec4 position(mesh.positions[index], 1);
  Vertex vertex;
  vertex.nodes.fill(mesh.node);
  if (mesh.skin == nullptr || mesh.influences.empty() || mesh.influences[index].weights[0] == 0) {
    vertex.position = mesh.scene_from_mesh * position;
    vertex.weights[0] = 1;
    return vertex;
  }
  const auto& [joints, weights] = mesh.influences[index];
  const float total = weights[0] + weights[1] + weights[2] + weights[3];
  for (std::size_t i = 0; i < weights.size() && weights[i] > 0; ++i) {
    if (joints[i] >= skinning.size()) throw Refusal("a vertex names a joint that its skin lacks");
    vertex.nodes[i] = mesh.skin->joints[joints[i]];
    vertex.weights[i] = weights[i] / total;
    vertex.position += Vec3(skinning[joints[i]] * position) * vertex.weights[i];
  }
  return vertex;
}

}  // namespace

void Influences::Add(std::uint32_t joint, float weight) {
  if (!(weight > 0)) return;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weight > weights[i]) {
      std::swap(weight, weights[i]);
      std::swap(joint, joints[i]);
    }
  }
}

void SetLocalMatrix(const glm::mat4& matrix, Node& node) {
  node.translation = matrix[3];
  glm::mat3 axes(matrix);
  node.scale = {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
  if (SignedScale(matrix) < 0) node.scale.x = -node.scale.x;
  node.rotation = kNoRotation;
  if (node.scale.x == 0 || node.scale.y == 0 || node.scale.z == 0) return;
  for (int axis = 0; axis < 3; ++axis) axes[axis] /= node.scale[axis];
  node.rotation = glm::normalize(glm::quat_cast(axes));
}

int ModelBuilder::AddNode(Node node) {
  if (model_.nodes.size() >= limits_.max_nodes)
    throw Refusal(PastLimit("nodes", limits_.max_nodes));
  depths_.push_back(node.parent < 0 ? 1 : depths_[node.parent] + 1);
  if (depths_.back() > limits_.max_depth) {
    throw Refusal(PastLimit("levels of nesting", limits_.max_depth));
  }
  const glm::mat4 local = LocalMatrix(node);
  scene_from_node_.push_back(node.parent < 0 ? local : scene_from_node_[node.parent] * local);
  model_.nodes.push_back(std::move(node));
  return static_cast<int>(model_.nodes.size()) - 1;
}

// Inverse bind matrices start from the mesh's own space, and files do not say where that lay in the
// scene. Exporters use the scene, the mesh's node or the armature; a quantised mesh has a space of
// its own, which only the joints reveal.
glm::mat4 ModelBuilder::SceneFromBoundMesh(const Skin& skin) const {
  std::vector<JointPlaces> joints;
  std::vector<glm::mat4> by_joints;
  for (std::size_t i = 0; i < skin.joints.size() && joints.size() < kMostJointsVoting; ++i) {
    const glm::mat4& joint_from_mesh = skin.joint_from_mesh[i];
    if (!IsInvertible(joint_from_mesh)) continue;
    const auto& bound = model_.nodes[skin.joints[i]].scene_from_bind;
    if (bound) return *bound * joint_from_mesh;
    const glm::mat4& saved = scene_from_node_[skin.joints[i]];
    joints.push_back({glm::inverse(joint_from_mesh)[3], saved[3]});
    by_joints.push_back(saved * joint_from_mesh);
  }
  if (joints.empty()) return glm::identity<glm::mat4>();
  // A joint that was bound stretched, as Second Life's are, says nothing of the others' space.
  if (std::ranges::any_of(by_joints, IsScaledEvenly)) {
    std::erase_if(by_joints, std::not_fn(IsScaledEvenly));
  }
  const glm::mat4 consensus = BestFit(joints, by_joints);

  std::vector<glm::mat4> usual = {glm::mat4(1), skin.scene_from_mesh_node};
  const int armature = model_.nodes[std::ranges::min(skin.joints)].parent;
  if (armature >= 0) usual.push_back(scene_from_node_[armature]);
  std::erase_if(usual,
                [&](const glm::mat4& space) { return !ScaleAndTurnAgree(space, consensus); });
  return usual.empty() ? consensus : BestFit(joints, usual);
}

void ModelBuilder::BindSkins(const std::vector<Skin>& skins) {
  std::vector<const Skin*> largest_first;
  largest_first.reserve(skins.size());
  for (const Skin& skin : skins) largest_first.push_back(&skin);
  std::ranges::sort(largest_first, {},
                    [](const Skin* skin) { return std::pair(-std::ssize(skin->joints), skin); });
  for (const Skin* skin : largest_first) {
    for (const int joint : skin->joints) model_.nodes[joint].is_joint = true;
    if (skin->joint_from_mesh.empty()) continue;
    const glm::mat4 scene_from_mesh = SceneFromBoundMesh(*skin);
    for (std::size_t i = 0; i < skin->joints.size(); ++i) {
      auto& bound = model_.nodes[skin->joints[i]].scene_from_bind;
      if (bound || !IsInvertible(skin->joint_from_mesh[i])) continue;
      bound = scene_from_mesh * glm::inverse(skin->joint_from_mesh[i]);
    }
  }
}

void ModelBuilder::CheckVertexCount(std::size_t count) const {
  if (count > limits_.max_vertices) throw Refusal(PastLimit("vertices", limits_.max_vertices));
}

void ModelBuilder::AddMesh(const Mesh& mesh) {
  const std::size_t max_triangles = limits_.max_vertices * kTrianglesPerVertex;
  if (model_.triangles.size() + mesh.triangles.size() > max_triangles) {
    throw Refusal(PastLimit("triangles", max_triangles));
  }
  model_.nodes[mesh.node].has_mesh = true;
  std::vector<glm::mat4> skinning;
  if (const Skin* skin = mesh.skin) {
    for (const int joint : skin->joints) skinning.push_back(scene_from_node_[joint]);
    for (std::size_t i = 0; i < skin->joint_from_mesh.size(); ++i) {
      skinning[i] *= skin->joint_from_mesh[i];
    }
  }
  std::vector<std::uint32_t> kept_as(mesh.positions.size(), kUnusedVertex);
  for (std::array<std::uint32_t, 3> triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) {
      if (corner >= kept_as.size()) throw Refusal("a triangle names a vertex that its mesh lacks");
      if (kept_as[corner] == kUnusedVertex) {
        kept_as[corner] = static_cast<std::uint32_t>(model_.vertices.size());
        model_.vertices.push_back(PlaceVertex(mesh, skinning, corner));
      }
      corner = kept_as[corner];
    }
    model_.triangles.push_back(triangle);
  }
  CheckVertexCount(model_.vertices.size());
}

}  // namespace sinew::import
