#ifndef SINEW_FORMATS_GLB_GLB_BUILDER_H_
#define SINEW_FORMATS_GLB_GLB_BUILDER_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/model.h"

namespace sinew {

// A glTF document with one binary buffer, to which nodes and data are added.
class GlbBuilder {
 public:
  GlbBuilder();
  // Continues a GLB whose first buffer is `binary`.
  GlbBuilder(nlohmann::json document, std::string binary)
      : document_(std::move(document)), binary_(std::move(binary)) {}

  nlohmann::json& document() { return document_; }

  // These return the new item's index.
  int Append(const char* list, nlohmann::json item);
  int AddNode(nlohmann::json node, int parent);  // -1 for no parent.
  int AddView(std::string_view bytes);
  // Its joints are the first nodes, one for each matrix.
  int AddSkin(std::span<const glm::mat4> inverse_binds);

  // Returns their offset in the buffer.
  std::size_t AddBytes(std::string_view bytes);
  // Into a document without nodes, so that they keep their indices.
  void AddNodes(std::span<const Node> nodes);
  // Adds the data, and returns a mesh's primitive without a material. `normals` may be empty.
  nlohmann::json AddSkinnedPrimitive(std::span<const Vertex> vertices,
                                     std::span<const std::array<std::uint32_t, 3>> triangles,
                                     std::span<const Vec3> normals = {});

  // The file, up to the `bytes_to_follow` of its buffer that the caller writes after it.
  absl::StatusOr<std::string> Finish(std::size_t bytes_to_follow = 0);

 private:
  // `type` is glTF's, such as "VEC3". `target` is the OpenGL buffer that mesh data is for.
  template <typename Number>
  int AddAccessor(const std::vector<Number>& numbers, const std::string& type, int target = 0);

  nlohmann::json document_;
  std::string binary_;
};

// The file, with the document as it stands. `bytes_to_follow` is a multiple of 4.
std::string JoinGlb(const nlohmann::json& document, std::string_view binary,
                    std::size_t bytes_to_follow = 0);

nlohmann::json ToGltf(const Vec3& vector);
nlohmann::json ToGltf(const Quat& rotation);

// The model's nodes, with the same indices, and its mesh skinned to them without materials.
GlbBuilder GlbFromModel(const Model& model);

}  // namespace sinew

#endif  // SINEW_FORMATS_GLB_GLB_BUILDER_H_
