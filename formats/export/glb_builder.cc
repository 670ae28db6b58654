#include "formats/export/glb_builder.h"

#include <algorithm>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "formats/import/common/glb.h"

namespace sinew {
namespace {

using nlohmann::json;

constexpr int kGltfUnsignedShort = 5123;
constexpr int kGltfUnsignedInt = 5125;
constexpr int kGltfFloat = 5126;
constexpr std::size_t kLargestGlbBuffer = 4'000'000'000;

std::vector<float> InverseRestMatrices(const Model& model) {
  std::vector<glm::mat4> scene_from_node;
  std::vector<float> numbers;
  for (const Node& node : model.nodes) {
    const glm::mat4 local = glm::scale(
        glm::translate(glm::mat4(1), node.translation) * glm::mat4_cast(node.rotation), node.scale);
    scene_from_node.push_back(node.parent < 0 ? local : scene_from_node[node.parent] * local);
    const bool invertible = std::isnormal(glm::determinant(scene_from_node.back()));
    const glm::mat4 inverse =
        invertible ? glm::affineInverse(scene_from_node.back()) : glm::mat4(1);
    numbers.insert(numbers.end(), glm::value_ptr(inverse), glm::value_ptr(inverse) + 16);
  }
  return numbers;
}

json AddSkinnedPrimitive(const Model& model, GlbBuilder& glb) {
  std::vector<float> positions;
  std::vector<std::uint16_t> joints;
  std::vector<float> weights;
  for (const Vertex& vertex : model.vertices) {
    positions.insert(positions.end(), {vertex.position.x, vertex.position.y, vertex.position.z});
    weights.insert(weights.end(), vertex.weights.begin(), vertex.weights.end());
    for (std::size_t i = 0; i < vertex.nodes.size(); ++i) {
      joints.push_back(vertex.weights[i] > 0 ? vertex.nodes[i] : 0);
    }
  }
  std::vector<std::uint32_t> corners;
  for (const auto& triangle : model.triangles) {
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  json primitive;
  primitive["attributes"]["POSITION"] = glb.AddAccessor(positions, "VEC3");
  primitive["attributes"]["JOINTS_0"] = glb.AddAccessor(joints, "VEC4");
  primitive["attributes"]["WEIGHTS_0"] = glb.AddAccessor(weights, "VEC4");
  primitive["indices"] = glb.AddAccessor(corners, "SCALAR");
  // glTF's default material is a metal, which looks black without an environment.
  primitive["material"] =
      glb.Append("materials", {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}});
  return primitive;
}

}  // namespace

json ToGltf(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
json ToGltf(const Quat& rotation) { return {rotation.x, rotation.y, rotation.z, rotation.w}; }

GlbBuilder::GlbBuilder() { document_["asset"] = {{"version", "2.0"}, {"generator", "Sinew"}}; }

int GlbBuilder::Append(const char* list, json item) {
  document_[list].push_back(std::move(item));
  return static_cast<int>(document_[list].size()) - 1;
}

int GlbBuilder::AddNode(json node, int parent) {
  const int index = Append("nodes", std::move(node));
  if (parent >= 0) document_["nodes"][parent]["children"].push_back(index);
  return index;
}

template <typename T>
int GlbBuilder::AddNumbers(std::span<const T> numbers, const std::string& type,
                           int component_type) {
  static const std::map<std::string, std::size_t> kWidths = {
      {"SCALAR", 1}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const std::size_t width = kWidths.at(type);
  std::vector<T> low(numbers.begin(), numbers.begin() + width);
  std::vector<T> high = low;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    low[i % width] = std::min(low[i % width], numbers[i]);
    high[i % width] = std::max(high[i % width], numbers[i]);
  }
  binary_.resize((binary_.size() + 3) / 4 * 4);
  const int view =
      Append("bufferViews",
             {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", numbers.size_bytes()}});
  binary_.append(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
  return Append("accessors", {{"bufferView", view},
                              {"componentType", component_type},
                              {"type", type},
                              {"count", numbers.size() / width},
                              {"min", low},
                              {"max", high}});
}

int GlbBuilder::AddAccessor(std::span<const float> numbers, const std::string& type) {
  return AddNumbers(numbers, type, kGltfFloat);
}

int GlbBuilder::AddAccessor(std::span<const std::uint16_t> numbers, const std::string& type) {
  return AddNumbers(numbers, type, kGltfUnsignedShort);
}

int GlbBuilder::AddAccessor(std::span<const std::uint32_t> numbers, const std::string& type) {
  return AddNumbers(numbers, type, kGltfUnsignedInt);
}

void GlbBuilder::StartAnimation(const Clip& clip) {
  clip_ = &clip;
  std::vector<float> times;
  for (const Key& key : clip.keys()) times.push_back(static_cast<float>(key.seconds));
  times_ = AddAccessor(times, "SCALAR");
  document_["animations"] = json::array({{{"name", "Sinew"}}});
}

void GlbBuilder::AddChannel(int node, const char* path, int values) {
  json& animation = document_["animations"][0];
  animation["channels"].push_back(
      {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
  animation["samplers"].push_back({{"input", times_}, {"output", values}});
}

void GlbBuilder::Animate(int node, const char* path, const std::function<Vec3(const Key&)>& value) {
  std::vector<float> numbers;
  for (const Key& key : clip_->keys()) {
    const Vec3 vector = value(key);
    numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
  }
  AddChannel(node, path, AddAccessor(numbers, "VEC3"));
}

// Not every player takes the short way between keys of opposite sign.
void GlbBuilder::AnimateRotation(int node, const std::function<Quat(const Key&)>& value) {
  std::vector<float> numbers;
  Quat last = kNoRotation;
  for (const Key& key : clip_->keys()) {
    const Quat rotation = value(key);
    last = glm::dot(rotation, last) < 0 ? -rotation : rotation;
    numbers.insert(numbers.end(), {last.x, last.y, last.z, last.w});
  }
  AddChannel(node, "rotation", AddAccessor(numbers, "VEC4"));
}

absl::StatusOr<std::string> GlbBuilder::Finish() {
  if (binary_.size() > kLargestGlbBuffer) {
    return absl::ResourceExhaustedError("the animation is too long for a GLB's 4 GB");
  }
  document_["buffers"][0]["byteLength"] = binary_.size();
  return import::JoinGlb(document_, binary_);
}

GlbBuilder GlbFromModel(const Model& model) {
  GlbBuilder glb;
  json roots = json::array();
  json joints = json::array();
  for (const Node& node : model.nodes) {
    joints.push_back(glb.AddNode({{"name", node.name},
                                  {"translation", ToGltf(node.translation)},
                                  {"rotation", ToGltf(node.rotation)},
                                  {"scale", ToGltf(node.scale)}},
                                 node.parent));
    if (node.parent < 0) roots.push_back(joints.back());
  }
  if (!model.triangles.empty()) {
    const int matrices = glb.AddAccessor(InverseRestMatrices(model), "MAT4");
    const int skin = glb.Append("skins", {{"joints", joints}, {"inverseBindMatrices", matrices}});
    const json primitive = AddSkinnedPrimitive(model, glb);
    const int mesh = glb.Append("meshes", {{"primitives", json::array({primitive})}});
    roots.push_back(glb.AddNode({{"name", "SinewMesh"}, {"mesh", mesh}, {"skin", skin}}, -1));
  }
  glb.Append("scenes", {{"nodes", roots}});
  return glb;
}

}  // namespace sinew
