#include "solver/rig/measure_surface.h"

#include "solver/rig/bone_map/directions.h"

namespace sinew {
namespace {

// Whether each node is a part of the body itself: on the way to a bone, or lying along one.
std::vector<bool> FindBodyNodes(const Figure& figure, const BoneMap& map,
                                const std::vector<std::optional<Bone>>& carriers) {
  const Skeleton& skeleton = figure.skeleton;
  std::vector<bool> in_body(carriers.size());
  for (const int mapped : map.nodes()) {
    for (int node = mapped; node != kNoNode; node = skeleton.Parent(node)) in_body[node] = true;
  }
  for (int node = 0; node < skeleton.size(); ++node) {
    if (in_body[node] || !carriers[node]) continue;
    const int own = map[*carriers[node]];
    if (own == kNoNode) continue;
    // A model without a skin is made of rigid parts.
    in_body[node] = !figure.may_be_bone[node] || skeleton.nodes()[node].has_mesh
                        ? !figure.weighted[own] && skeleton.Parent(node) == own
                        : !skeleton.IsAncestor(own, node) && figure.patches[own].vertices == 0;
    for (const Bone next : kBones) {
      if (!map.Has(next) || map.MappedParent(next) != carriers[node]) continue;
      const float gap = measure::DistanceToSegment(
          skeleton.Position(own), skeleton.Position(map[next]), skeleton.Position(node));
      if (figure.may_be_bone[node] && gap < 0.12F * skeleton.Distance(own, map[next])) {
        in_body[node] = true;
      }
    }
  }
  return in_body;
}

}  // namespace

Surface MeasureSurface(const Model& model, const Figure& figure, const BoneMap& map,
                       const std::vector<std::optional<Bone>>& carriers, const TPoseFit& pose) {
  Surface surface{.fingertips = pose.fingertips,
                  .from_scene = pose.from_scene,
                  .metres_per_unit = pose.metres_per_unit};
  const std::vector<bool> in_body = FindBodyNodes(figure, map, carriers);
  surface.points.resize(model.vertices.size());
  for (std::size_t i = 0; i < model.vertices.size(); ++i) {
    const Vertex& vertex = model.vertices[i];
    if (vertex.weights[0] <= 0) continue;
    SurfacePoint& point = surface.points[i];
    point.bone = carriers[vertex.nodes[0]];
    point.is_attachment = !in_body[vertex.nodes[0]];
    for (std::size_t k = 0; k < vertex.nodes.size() && vertex.weights[k] > 0; ++k) {
      const Bone bone = carriers[vertex.nodes[k]].value_or(Bone::kHips);
      point.position += vertex.weights[k] * pose.Place(bone, figure.vertices[i]);
    }
  }
  return surface;
}

}  // namespace sinew
