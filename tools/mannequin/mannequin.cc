#include "tools/mannequin/mannequin.h"

#include "solver/math/matrix.h"
#include "tools/mannequin/figure.h"

namespace sinew {
namespace mannequin {

Figure MakeFigure(const MannequinOptions& options) {
  const std::vector<FigureJoint> joints = MakeJoints(options);
  Figure figure;
  std::vector<Transform> bound;
  for (const FigureJoint& joint : joints) {
    const int index = static_cast<int>(figure.nodes.size());
    Transform local{joint.position};
    if (joint.parent >= 0) local.position -= joints[joint.parent].position;
    for (const Side side : kSides) {
      if (index != NodeOf(OnSide(Bone::kUpperArmL, side))) continue;
      local.orientation = glm::angleAxis(-Outward(side) * options.arm_droop, Vec3(0, 0, 1));
    }
    bound.push_back(joint.parent < 0 ? local : bound[joint.parent] * local);
    figure.nodes.push_back(
        {.name = joint.name,
         .parent = joint.parent,
         .file_index = index,
         .translation = local.position,
         .rotation = local.orientation,
         .is_joint = true,
         .scene_from_bind = ComposeMatrix(bound.back().position, bound.back().orientation)});
  }
  if (options.mesh) figure.surfaces = MakeSurfaces(joints, options);
  for (Surface& surface : figure.surfaces) {
    for (Vertex& vertex : surface.vertices) {
      // The arms turn as wholes, so any one of a vertex's nodes gives its place.
      const int node = vertex.nodes[0];
      vertex.position = bound[node] * (vertex.position - joints[node].position);
    }
  }
  return figure;
}

}  // namespace mannequin

Model MakeMannequin(const MannequinOptions& options) {
  mannequin::Figure figure = mannequin::MakeFigure(options);
  Model model{.format = "glb", .nodes = std::move(figure.nodes)};
  for (const mannequin::Surface& surface : figure.surfaces) {
    const auto first = static_cast<std::uint32_t>(model.vertices.size());
    model.vertices.insert(model.vertices.end(), surface.vertices.begin(), surface.vertices.end());
    for (const auto& [a, b, c] : surface.triangles) {
      model.triangles.push_back({first + a, first + b, first + c});
    }
  }
  return model;
}

}  // namespace sinew
