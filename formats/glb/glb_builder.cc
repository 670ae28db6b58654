#include "formats/glb/glb_builder.h"

#include <algorithm>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "solver/math/node_matrices.h"

namespace sinew {
namespace {

using nlohmann::json;

constexpr std::size_t kLargestGlbBuffer = 4'000'000'000;

// Numbers that the glTF specification gives these names.
constexpr int kGltfVertexBuffer = 34962;
constexpr int kGltfIndexBuffer = 34963;
constexpr int ComponentType(float /*number*/) { return 5126; }
constexpr int ComponentType(std::uint16_t /*number*/) { return 5123; }
constexpr int ComponentType(std::uint32_t /*number*/) { return 5125; }

std::size_t PaddedSize(std::size_t size) { return (size + 3) / 4 * 4; }

std::string Word(std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  return {reinterpret_cast<const char*>(&word), sizeof(word)};
}

void AppendChunk(std::string_view type, std::string_view content, char padding, std::string& glb,
                 std::size_t bytes_to_follow = 0) {
  const std::size_t padded = PaddedSize(content.size());
  glb.append(Word(padded + bytes_to_follow))
      .append(type)
      .append(content)
      .append(padded - content.size(), padding);
}

std::vector<float> Flatten(std::span<const Vec3> vectors) {
  std::vector<float> numbers;
  for (const Vec3& vector : vectors) numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
  return numbers;
}

}  // namespace

std::string JoinGlb(const json& document, std::string_view binary, std::size_t bytes_to_follow) {
  std::string glb = "glTF" + Word(2) + Word(0);
  AppendChunk("JSON", document.dump(-1, ' ', false, json::error_handler_t::replace), ' ', glb);
  if (binary.size() + bytes_to_follow > 0) {
    AppendChunk({"BIN\0", 4}, binary, '\0', glb, bytes_to_follow);
  }
  return std::move(glb.replace(8, 4, Word(glb.size() + bytes_to_follow)));
}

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

void GlbBuilder::AddNodes(std::span<const Node> nodes) {
  for (const Node& node : nodes) {
    AddNode({{"name", node.name},
             {"translation", ToGltf(node.translation)},
             {"rotation", ToGltf(node.rotation)},
             {"scale", ToGltf(node.scale)}},
            node.parent);
  }
}

std::size_t GlbBuilder::AddBytes(std::string_view bytes) {
  binary_.resize(PaddedSize(binary_.size()));
  binary_ += bytes;
  return binary_.size() - bytes.size();
}

int GlbBuilder::AddView(std::string_view bytes) {
  return Append("bufferViews",
                {{"buffer", 0}, {"byteOffset", AddBytes(bytes)}, {"byteLength", bytes.size()}});
}

template <typename Number>
int GlbBuilder::AddAccessor(const std::vector<Number>& numbers, const std::string& type,
                            int target) {
  static const std::map<std::string, std::size_t> kWidths = {
      {"SCALAR", 1}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const std::size_t width = kWidths.at(type);
  std::vector<Number> low(numbers.begin(), numbers.begin() + width);
  std::vector<Number> high = low;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    low[i % width] = std::min(low[i % width], numbers[i]);
    high[i % width] = std::max(high[i % width], numbers[i]);
  }
  const int view =
      AddView({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
  if (target != 0) document_["bufferViews"][view]["target"] = target;
  return Append("accessors", {{"bufferView", view},
                              {"componentType", ComponentType(Number{})},
                              {"type", type},
                              {"count", numbers.size() / width},
                              {"min", low},
                              {"max", high}});
}

int GlbBuilder::AddSkin(std::span<const glm::mat4> inverse_binds) {
  json joints;
  std::vector<float> numbers;
  for (const glm::mat4& matrix : inverse_binds) {
    joints.push_back(joints.size());
    numbers.insert(numbers.end(), glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
  }
  return Append("skins",
                {{"joints", joints}, {"inverseBindMatrices", AddAccessor(numbers, "MAT4")}});
}

json GlbBuilder::AddSkinnedPrimitive(std::span<const Vertex> vertices,
                                     std::span<const std::array<std::uint32_t, 3>> triangles,
                                     std::span<const Vec3> normals) {
  std::vector<Vec3> positions;
  std::vector<std::uint16_t> joints;
  std::vector<float> weights;
  for (const Vertex& vertex : vertices) {
    positions.push_back(vertex.position);
    weights.insert(weights.end(), vertex.weights.begin(), vertex.weights.end());
    for (std::size_t i = 0; i < vertex.nodes.size(); ++i) {
      joints.push_back(vertex.weights[i] > 0 ? vertex.nodes[i] : 0);
    }
  }
  std::vector<std::uint32_t> corners;
  for (const auto& triangle : triangles) {
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  json attributes;
  attributes["POSITION"] = AddAccessor(Flatten(positions), "VEC3", kGltfVertexBuffer);
  if (!normals.empty())
    attributes["NORMAL"] = AddAccessor(Flatten(normals), "VEC3", kGltfVertexBuffer);
  attributes["JOINTS_0"] = AddAccessor(joints, "VEC4", kGltfVertexBuffer);
  attributes["WEIGHTS_0"] = AddAccessor(weights, "VEC4", kGltfVertexBuffer);
  return {{"attributes", attributes},
          {"indices", AddAccessor(corners, "SCALAR", kGltfIndexBuffer)}};
}

absl::StatusOr<std::string> GlbBuilder::Finish(std::size_t bytes_to_follow) {
  if (binary_.size() + bytes_to_follow > kLargestGlbBuffer) {
    return absl::ResourceExhaustedError(
        "the model and its animation are too large for a GLB's 4 GB");
  }
  document_["buffers"][0]["byteLength"] = binary_.size() + bytes_to_follow;
  return JoinGlb(document_, binary_, bytes_to_follow);
}

GlbBuilder GlbFromModel(const Model& model) {
  GlbBuilder glb;
  glb.AddNodes(model.nodes);
  json roots = json::array();
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    if (model.nodes[i].parent < 0) roots.push_back(i);
  }
  if (!model.triangles.empty()) {
    std::vector<glm::mat4> matrices = SceneFromNodes(model.nodes);
    for (glm::mat4& matrix : matrices) {
      matrix = std::isnormal(glm::determinant(matrix)) ? glm::affineInverse(matrix) : glm::mat4(1);
    }
    const int skin = glb.AddSkin(matrices);
    json primitive = glb.AddSkinnedPrimitive(model.vertices, model.triangles);
    // glTF's default material is a metal, which looks black without an environment.
    primitive["material"] =
        glb.Append("materials", {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}});
    const int mesh = glb.Append("meshes", {{"primitives", json::array({primitive})}});
    roots.push_back(glb.AddNode({{"name", "SinewMesh"}, {"mesh", mesh}, {"skin", skin}}, -1));
  }
  glb.Append("scenes", {{"nodes", roots}});
  return glb;
}

}  // namespace sinew
