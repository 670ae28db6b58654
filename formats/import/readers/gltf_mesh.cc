#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <string>

#include "formats/import/readers/draco_mesh.h"
#include "formats/import/readers/gltf_parts.h"
#include "formats/import/readers/readers.h"

namespace sinew::import {
namespace {

constexpr std::size_t kTriangleList = 4;
constexpr std::size_t kTriangleStrip = 5;
constexpr std::size_t kTriangleFan = 6;

std::uint32_t ToIndex(double number) {
  if (std::isnan(number) || number < 0 || number > std::numeric_limits<std::uint32_t>::max()) {
    throw Refusal("a glTF mesh holds an index out of range");
  }
  return static_cast<std::uint32_t>(number);
}

// One primitive's numbers, whether they lie in accessors or in a Draco stream.
class Primitive {
 public:
  Primitive(GltfData& data, const Json& primitive)
      : data_(&data),
        primitive_(&primitive),
        compression_(&Member(Member(primitive, "extensions"), "KHR_draco_mesh_compression")) {
    if (!compression_->is_null()) {
      draco_ = DecodeDraco(data.View(Member(*compression_, "bufferView")));
    }
  }

  // Empty if the primitive has none of this name.
  std::vector<double> Attribute(const std::string& name, std::size_t width) {
    const Json& accessor = Member(Member(*primitive_, "attributes"), name.c_str());
    if (accessor.is_null()) return {};
    const Json& compressed = Member(*compression_, "attributes");
    if (!draco_ || !compressed.contains(name)) return data_->Numbers(accessor, width);
    std::vector<double> numbers = draco_->attributes[SizeOf(compressed, name.c_str())];
    Dequantise(data_->Item("accessors", accessor), numbers);
    return numbers;
  }

  std::vector<std::array<std::uint32_t, 3>> Triangles(std::size_t vertex_count) {
    const std::vector<double> corners = Corners(vertex_count);
    const std::size_t mode = draco_ ? kTriangleList : SizeOf(*primitive_, "mode", kTriangleList);
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t i = 0; i + 2 < corners.size(); i += mode == kTriangleList ? 3 : 1) {
      triangles.push_back({ToIndex(corners[mode == kTriangleFan ? 0 : i]), ToIndex(corners[i + 1]),
                           ToIndex(corners[i + 2])});
      if (mode == kTriangleStrip && i % 2 == 1) std::swap(triangles.back()[1], triangles.back()[2]);
    }
    return triangles;
  }

 private:
  std::vector<double> Corners(std::size_t vertex_count) {
    if (draco_) return draco_->corners;
    if (primitive_->contains("indices")) return data_->Numbers((*primitive_)["indices"], 1);
    std::vector<double> corners(vertex_count);
    std::iota(corners.begin(), corners.end(), 0.0);
    return corners;
  }

  GltfData* data_;
  const Json* primitive_;
  const Json* compression_;
  std::optional<DracoMesh> draco_;
};

std::vector<Influences> ReadInfluences(Primitive& primitive, std::size_t vertex_count) {
  std::vector<Influences> influences(vertex_count);
  for (int set = 0;; ++set) {
    const std::vector<double> joints = primitive.Attribute("JOINTS_" + std::to_string(set), 4);
    const std::vector<double> weights = primitive.Attribute("WEIGHTS_" + std::to_string(set), 4);
    if (joints.empty()) return influences;
    if (joints.size() != 4 * vertex_count || weights.size() != joints.size()) {
      throw Refusal("a glTF mesh's joints and weights do not match its vertices");
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
      if (weights[i] > 0) influences[i / 4].Add(ToIndex(joints[i]), static_cast<float>(weights[i]));
    }
  }
}

}  // namespace

void AddGltfMesh(GltfData& data, const Json& mesh, int node, const Skin* skin,
                 ModelBuilder& builder) {
  for (const Json& description : Member(mesh, "primitives")) {
    const std::size_t mode = SizeOf(description, "mode", kTriangleList);
    const Json& position_accessor = Member(Member(description, "attributes"), "POSITION");
    if (mode < kTriangleList || mode > kTriangleFan || position_accessor.is_null()) continue;
    builder.CheckVertexCount(SizeOf(data.Item("accessors", position_accessor), "count"));

    Primitive primitive(data, description);
    Mesh part{.node = node, .scene_from_mesh = builder.scene_from_node(node), .skin = skin};
    const std::vector<double> positions = primitive.Attribute("POSITION", 3);
    for (std::size_t i = 0; i + 2 < positions.size(); i += 3) {
      part.positions.emplace_back(positions[i], positions[i + 1], positions[i + 2]);
    }
    if (skin != nullptr) part.influences = ReadInfluences(primitive, part.positions.size());
    part.triangles = primitive.Triangles(part.positions.size());
    builder.AddMesh(part);
  }
}

}  // namespace sinew::import
