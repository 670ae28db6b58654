#include <glm/gtc/type_precision.hpp>
#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

#include "tools/mannequin/figure.h"

namespace sinew {
namespace {

using Json = nlohmann::json;
using mannequin::Surface;

// Numbers that the glTF specification gives these names.
constexpr int kGlUnsignedByte = 5121;
constexpr int kGlUnsignedInt = 5125;
constexpr int kGlFloat = 5126;
constexpr int kGlVertexBuffer = 34962;
constexpr int kGlIndexBuffer = 34963;

Json ToJson(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

Json MaterialJson(const char* name, const Vec3& colour, float roughness, bool glows = false) {
  return {{"name", name},
          {"emissiveFactor", ToJson(glows ? colour : Vec3(0))},
          {"pbrMetallicRoughness",
           {{"baseColorFactor", {colour.r, colour.g, colour.b, 1}},
            {"metallicFactor", 0},
            {"roughnessFactor", roughness}}}};
}

std::vector<Vec3> SmoothNormals(const Surface& surface) {
  std::vector<Vec3> normals(surface.vertices.size(), Vec3(0));
  for (const auto& corners : surface.triangles) {
    const Vec3 first = surface.vertices[corners[0]].position;
    const Vec3 area = glm::cross(surface.vertices[corners[1]].position - first,
                                 surface.vertices[corners[2]].position - first);
    for (const std::uint32_t corner : corners) normals[corner] += area;
  }
  for (Vec3& normal : normals) normal = glm::normalize(normal);
  return normals;
}

std::string LittleEndian(std::size_t number) {
  std::string bytes;
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

class MannequinGlb {
 public:
  void AddSkeleton(const std::vector<Node>& nodes) {
    std::vector<glm::mat4> inverse_binds;
    Json skin = {{"skeleton", 0}};
    for (const Node& node : nodes) {
      const Quat& turn = node.rotation;
      json_["nodes"].push_back({{"name", node.name},
                                {"translation", ToJson(node.translation)},
                                {"rotation", {turn.x, turn.y, turn.z, turn.w}}});
      if (node.parent >= 0) json_["nodes"][node.parent]["children"].push_back(node.file_index);
      skin["joints"].push_back(node.file_index);
      inverse_binds.push_back(glm::inverse(*node.scene_from_bind));
      inverse_binds.back()[3][3] = 1;
    }
    skin["inverseBindMatrices"] = AddAccessor(inverse_binds, kGlFloat, "MAT4");
    json_["skins"].push_back(skin);
    json_["scenes"][0]["nodes"].push_back(0);
  }

  void AddMesh(const mannequin::Surfaces& surfaces) {
    json_["materials"] = {MaterialJson("shell", {0.8F, 0.78F, 0.74F}, 0.45F),
                          MaterialJson("trim", {0.17F, 0.19F, 0.24F}, 0.55F),
                          MaterialJson("visor", {0.01F, 0.012F, 0.02F}, 0.15F),
                          MaterialJson("eyes", {0.3F, 0.9F, 1}, 0.3F, true)};
    for (std::size_t material = 0; material < surfaces.size(); ++material) {
      Json primitive = AddPrimitive(surfaces[material]);
      primitive["material"] = material;
      json_["meshes"][0]["primitives"].push_back(primitive);
    }
    json_["scenes"][0]["nodes"].push_back(json_["nodes"].size());
    json_["nodes"].push_back({{"name", "mannequin"}, {"mesh", 0}, {"skin", 0}});
  }

  std::string Finish() {
    json_["buffers"][0]["byteLength"] = buffer_.size();
    std::string text = json_.dump();
    text.append((4 - text.size() % 4) % 4, ' ');
    const std::string chunks = LittleEndian(text.size()) + "JSON" + text +
                               LittleEndian(buffer_.size()) + "BIN" + '\0' + buffer_;
    return "glTF" + LittleEndian(2) + LittleEndian(12 + chunks.size()) + chunks;
  }

 private:
  template <typename Element>
  std::size_t AddAccessor(const std::vector<Element>& elements, int component, const char* type,
                          int target = 0) {
    const std::size_t index = json_["accessors"].size();
    const std::size_t length = elements.size() * sizeof(Element);
    Json view = {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", length}};
    if (target != 0) view["target"] = target;
    json_["bufferViews"].push_back(view);
    json_["accessors"].push_back({{"bufferView", index},
                                  {"componentType", component},
                                  {"count", elements.size()},
                                  {"type", type}});
    buffer_.append(reinterpret_cast<const char*>(elements.data()), length);
    return index;
  }

  Json AddPrimitive(const Surface& surface) {
    std::vector<Vec3> positions;
    std::vector<glm::u8vec4> joints;
    std::vector<std::array<float, 4>> weights;
    Vec3 low = surface.vertices.front().position;
    Vec3 high = low;
    for (const Vertex& vertex : surface.vertices) {
      positions.push_back(vertex.position);
      joints.emplace_back(vertex.nodes[0], vertex.nodes[1], vertex.nodes[2], vertex.nodes[3]);
      weights.push_back(vertex.weights);
      low = glm::min(low, vertex.position);
      high = glm::max(high, vertex.position);
    }
    std::vector<std::uint32_t> indices;
    for (const auto& corners : surface.triangles) {
      indices.insert(indices.end(), corners.begin(), corners.end());
    }
    Json attributes = {{"POSITION", AddAccessor(positions, kGlFloat, "VEC3", kGlVertexBuffer)}};
    json_["accessors"].back().update({{"min", ToJson(low)}, {"max", ToJson(high)}});
    attributes["NORMAL"] = AddAccessor(SmoothNormals(surface), kGlFloat, "VEC3", kGlVertexBuffer);
    attributes["JOINTS_0"] = AddAccessor(joints, kGlUnsignedByte, "VEC4", kGlVertexBuffer);
    attributes["WEIGHTS_0"] = AddAccessor(weights, kGlFloat, "VEC4", kGlVertexBuffer);
    return {{"attributes", attributes},
            {"indices", AddAccessor(indices, kGlUnsignedInt, "SCALAR", kGlIndexBuffer)}};
  }

  Json json_ = {{"asset", {{"version", "2.0"}, {"generator", "Sinew"}}}, {"scene", 0}};
  std::string buffer_;
};

}  // namespace

std::string MakeMannequinGlb(const MannequinOptions& options) {
  const mannequin::Figure figure = mannequin::MakeFigure(options);
  MannequinGlb glb;
  glb.AddSkeleton(figure.nodes);
  if (options.mesh) glb.AddMesh(figure.surfaces);
  return glb.Finish();
}

}  // namespace sinew
