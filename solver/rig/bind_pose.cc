#include "solver/rig/bind_pose.h"

#include "solver/math/node_matrices.h"
#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/skeleton.h"

namespace sinew {
namespace {

// The diagonal of the box round the bound joints, as they were saved.
float BoundJointsExtent(const Skeleton& saved) {
  std::optional<Vec3> low;
  std::optional<Vec3> high;
  for (int node = 0; node < saved.size(); ++node) {
    if (!saved.nodes()[node].scene_from_bind) continue;
    low = glm::min(low.value_or(saved.Position(node)), saved.Position(node));
    high = glm::max(high.value_or(saved.Position(node)), saved.Position(node));
  }
  return low ? glm::distance(*low, *high) : 0;
}

// The rotation in `local`, if with the node's own scale it is one.
std::optional<Quat> RotationIn(const glm::mat4& local, const Vec3& scale) {
  glm::mat3 axes(local);
  for (int axis = 0; axis < 3; ++axis) {
    axes[axis] /= scale[axis];
    if (std::abs(glm::length(axes[axis]) - 1) > 0.02F) return std::nullopt;
  }
  const float volume = glm::determinant(axes);
  if (std::isnan(volume) || volume < 0.9F) return std::nullopt;
  return glm::normalize(glm::quat_cast(axes));
}

}  // namespace

std::optional<std::vector<Node>> NodesAsBound(const Model& model) {
  // VRM defines the saved pose as the T-pose that its humanoid table describes.
  if (model.declared_bones[Bone::kHips]) return std::nullopt;
  const Skeleton saved(model.nodes);
  const float extent = BoundJointsExtent(saved);
  std::vector<Node> nodes = model.nodes;
  std::vector<glm::mat4> scene_from_node(nodes.size());
  int bound = 0;
  int misfits = 0;
  bool differs = false;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Node& node = nodes[i];
    const glm::mat4 parent = node.parent == kNoNode ? glm::mat4(1) : scene_from_node[node.parent];
    if (node.scene_from_bind) {
      const glm::mat4 local = glm::inverse(parent) * *node.scene_from_bind;
      const std::optional<Quat> rotation = RotationIn(local, node.scale);
      const float shift = glm::length(glm::mat3(parent) * (Vec3(local[3]) - node.translation));
      const bool fits = rotation && shift < extent;
      const bool turned =
          fits && measure::RotationAngle(glm::conjugate(node.rotation) * *rotation) > Degrees(0.1F);
      const bool shifted = fits && shift > 5e-4F * extent;
      if (turned) node.rotation = *rotation;
      if (shifted) node.translation = Vec3(local[3]);
      differs = differs || turned || shifted;
      ++bound;
      misfits += fits ? 0 : 1;
    }
    scene_from_node[i] = parent * LocalMatrix(node);
  }
  if (!differs || misfits * 5 > bound) return std::nullopt;
  return nodes;
}

}  // namespace sinew
