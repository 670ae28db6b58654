#include <glm/gtc/matrix_transform.hpp>

#include "tools/sheet/sheet.h"

namespace sinew {
namespace {

glm::mat4 Compose(const Vec3& translation, const Quat& rotation, const Vec3& scale) {
  return glm::scale(glm::translate(glm::mat4(1), translation) * glm::mat4_cast(rotation), scale);
}

}  // namespace

std::vector<glm::mat4> SceneFromNodes(std::span<const Node> nodes) {
  std::vector<glm::mat4> placed;
  placed.reserve(nodes.size());
  for (const Node& node : nodes) {
    const glm::mat4 local = Compose(node.translation, node.rotation, node.scale);
    placed.push_back(node.parent < 0 ? local : placed[node.parent] * local);
  }
  return placed;
}

Shot ShotOf(std::span<const Node> nodes, const Transform& root, float scale, std::string label) {
  Shot shot{std::move(label), SceneFromNodes(nodes)};
  const glm::mat4 world_from_scene = Compose(root.position, root.orientation, Vec3(scale));
  for (glm::mat4& matrix : shot.world_from_node) matrix = world_from_scene * matrix;
  return shot;
}

Shot ShotOf(const Rig& rig, const Pose& pose, std::string label) {
  std::vector<Node> nodes(rig.nodes().begin(), rig.nodes().end());
  auto rotation = pose.rotations.begin();
  auto translation = pose.translations.begin();
  for (const Joint& joint : rig.joints()) {
    nodes[joint.node].rotation = *rotation++;
    if (joint.translates) nodes[joint.node].translation = *translation++;
  }
  return ShotOf(nodes, pose.root, pose.scale, std::move(label));
}

}  // namespace sinew
