#include "solver/rig/validate.h"

#include <absl/strings/str_cat.h>

#include <cmath>

#include "solver/math/rotation.h"

namespace sinew {
namespace {

const char* NodeFault(const Node& node, int index) {
  if (node.parent < -1 || node.parent >= index) return "has a parent that is not an earlier node";
  if (!IsFinite(node.translation) || !IsFinite(node.scale)) {
    return "has a position or scale that is not finite";
  }
  if (!IsFinite(node.rotation) || std::abs(glm::length(node.rotation) - 1) > 0.01F) {
    return "has a rotation that is not a unit quaternion";
  }
  return nullptr;
}

bool IsSound(const Vertex& vertex, int node_count) {
  for (std::size_t i = 0; i < vertex.nodes.size(); ++i) {
    if (!std::isfinite(vertex.weights[i])) return false;
    if (vertex.weights[i] > 0 && (vertex.nodes[i] < 0 || vertex.nodes[i] >= node_count))
      return false;
  }
  return IsFinite(vertex.position);
}

}  // namespace

absl::Status ValidateRigInput(const Model& model, const RigOptions& options) {
  const auto refuse = [](const auto&... parts) {
    return absl::InvalidArgumentError(absl::StrCat(parts...));
  };
  if (!std::isfinite(options.min_limb_length) || options.min_limb_length <= 0) {
    return refuse("the minimum limb length is not a positive number");
  }
  if (!std::isnormal(model.metres_per_unit) || model.metres_per_unit < 0) {
    return refuse("the model's metres per unit is not a positive number");
  }
  if (model.nodes.empty()) return refuse("not a humanoid: it has no skeleton");
  const int count = static_cast<int>(model.nodes.size());
  for (int i = 0; i < count; ++i) {
    if (const char* fault = NodeFault(model.nodes[i], i)) {
      return refuse("node ", i, " ('", model.nodes[i].name, "') ", fault);
    }
  }
  for (std::size_t i = 0; i < model.vertices.size(); ++i) {
    if (!IsSound(model.vertices[i], count)) {
      return refuse("vertex ", i, " is not finite, or is weighted to a node that does not exist");
    }
  }
  for (const Bone bone : kBones) {
    const int node = model.declared_bones[bone].value_or(0);
    if (node < 0 || node >= count) {
      return refuse("the humanoid table gives a node that does not exist for ",
                    std::string(BoneName(bone)));
    }
  }
  return absl::OkStatus();
}

}  // namespace sinew
