#include "solver/rig/bind_pose.h"

#include <algorithm>
#include <utility>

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

// The distance between two joints, as the nodes and as the skin have it.
struct JointGap {
  float saved = 0;
  float bound = 0;
};

// From each bound joint to the one above it or, for one at the top, to the last such joint.
std::vector<JointGap> MeasureJointGaps(const Skeleton& saved) {
  std::vector<JointGap> gaps;
  int last_top = kNoNode;
  for (int node = 0; node < saved.size(); ++node) {
    if (!saved.nodes()[node].scene_from_bind) continue;
    int other = saved.Parent(node);
    while (other != kNoNode && !saved.nodes()[other].scene_from_bind) other = saved.Parent(other);
    if (other == kNoNode) other = std::exchange(last_top, node);
    if (other == kNoNode) continue;
    const auto bound_at = [&](int joint) {
      return saved.nodes()[joint].scene_from_bind.value_or(glm::mat4(1))[3];
    };
    const float bound = glm::distance(bound_at(node), bound_at(other));
    if (std::isnormal(bound)) gaps.push_back({saved.Distance(node, other), bound});
  }
  return gaps;
}

// Whether the saved nodes are some pose of the bound skeleton, at some size.
bool NodesHoldAPose(const Skeleton& saved) {
  constexpr float kMostStretch = 1.5F;         // Of one bone, against the others.
  constexpr float kMostStretchedShare = 0.1F;  // Of the bones' length: controls move freely.
  std::vector<JointGap> gaps = MeasureJointGaps(saved);
  if (gaps.empty()) return true;
  const auto ratio = [](const JointGap& gap) { return gap.saved / gap.bound; };
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle, {}, ratio);
  const float size = ratio(*middle);
  if (!std::isnormal(size)) return false;
  float all = 0;
  float stretched = 0;
  for (const JointGap& gap : gaps) {
    const auto [shorter, longer] = std::minmax({gap.saved / size, gap.bound});
    all += longer;
    stretched += longer > kMostStretch * shorter ? longer : 0;
  }
  return stretched <= kMostStretchedShare * all;
}

// Puts every bound joint where the skin says, whatever size it was bound at.
std::optional<std::vector<Node>> RebuildFromSkin(std::vector<Node> nodes) {
  std::vector<glm::mat4> scene_from_node(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Node& node = nodes[i];
    const glm::mat4 parent = node.parent == kNoNode ? glm::mat4(1) : scene_from_node[node.parent];
    if (node.scene_from_bind) {
      const glm::mat4 local = glm::inverse(parent) * *node.scene_from_bind;
      const Vec3 size(glm::length(local[0]), glm::length(local[1]), glm::length(local[2]));
      node.rotation = RotationIn(local, size * glm::sign(node.scale)).value_or(node.rotation);
      node.translation = Vec3(local[3]);
      if (!IsFinite(node.translation)) return std::nullopt;
    }
    scene_from_node[i] = parent * LocalMatrix(node);
  }
  return nodes;
}

// Moves the joints that were bound at the size that they were saved with, if most were.
std::optional<std::vector<Node>> UndoSavedPose(const Skeleton& saved) {
  const float extent = BoundJointsExtent(saved);
  std::vector<Node> nodes = saved.nodes();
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

}  // namespace

std::optional<std::vector<Node>> NodesAsBound(const Model& model) {
  // VRM defines the saved pose as the T-pose that its humanoid table describes.
  if (model.declared_bones[Bone::kHips]) return std::nullopt;
  const Skeleton saved(model.nodes);
  return NodesHoldAPose(saved) ? UndoSavedPose(saved) : RebuildFromSkin(model.nodes);
}

}  // namespace sinew
