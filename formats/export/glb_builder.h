#ifndef SINEW_FORMATS_EXPORT_GLB_BUILDER_H_
#define SINEW_FORMATS_EXPORT_GLB_BUILDER_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "formats/export/clip.h"
#include "sinew/model.h"

namespace sinew {

// A glTF document with one binary buffer, to which nodes, data and one animation are added.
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
  // `type` is glTF's, such as "VEC3". The accessor gets its bounds.
  int AddAccessor(std::span<const float> numbers, const std::string& type);
  int AddAccessor(std::span<const std::uint16_t> numbers, const std::string& type);
  int AddAccessor(std::span<const std::uint32_t> numbers, const std::string& type);

  // Replaces any animations by one with the clip's times. The clip must outlive the builder.
  void StartAnimation(const Clip& clip);
  // `path` is "translation" or "scale".
  void Animate(int node, const char* path, const std::function<Vec3(const Key&)>& value);
  void AnimateRotation(int node, const std::function<Quat(const Key&)>& value);

  absl::StatusOr<std::string> Finish();

 private:
  template <typename T>
  int AddNumbers(std::span<const T> numbers, const std::string& type, int component_type);
  void AddChannel(int node, const char* path, int values);

  nlohmann::json document_;
  std::string binary_;
  const Clip* clip_ = nullptr;
  int times_ = -1;
};

nlohmann::json ToGltf(const Vec3& vector);
nlohmann::json ToGltf(const Quat& rotation);

// The model's nodes, with the same indices, and its mesh skinned to them without materials.
GlbBuilder GlbFromModel(const Model& model);

}  // namespace sinew

#endif  // SINEW_FORMATS_EXPORT_GLB_BUILDER_H_
