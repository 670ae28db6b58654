#include "solver/math/node_matrices.h"
#include "tools/sheet/sheet.h"

namespace sinew {

Shot ShotOf(std::span<const Node> nodes, const Transform& root, float scale, std::string label) {
  Shot shot{std::move(label), SceneFromNodes(nodes)};
  const glm::mat4 world_from_scene = ComposeMatrix(root.position, root.orientation, Vec3(scale));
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
