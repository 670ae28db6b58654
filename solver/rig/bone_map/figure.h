#ifndef SINEW_SOLVER_RIG_BONE_MAP_FIGURE_H_
#define SINEW_SOLVER_RIG_BONE_MAP_FIGURE_H_

#include <cmath>
#include <vector>

#include "sinew/model.h"
#include "solver/rig/bone_map/bone_name.h"
#include "solver/rig/bone_map/skeleton.h"

namespace sinew {

// The vertices that one node moves more than any other does.
struct SkinPatch {
  int vertices = 0;
  Vec3 centre{0};     // In the scene.
  float scatter = 0;  // The sum of their squared distances from there.
  Vec3 low{0};        // The corners of the box round them, along the scene's axes.
  Vec3 high{0};

  float Radius() const {
    return vertices == 0 ? 0 : std::sqrt(scatter / static_cast<float>(vertices));
  }
  // How far the box reaches past `point` along a unit vector.
  float ReachPast(const Vec3& point, const Vec3& direction) const {
    return glm::dot(0.5F * (low + high) - point, direction) + 0.5F * Width(direction);
  }
  float Width(const Vec3& direction) const { return glm::dot(high - low, glm::abs(direction)); }
};

// A skeleton with all that is known of its nodes before any is taken for a bone.
struct Figure {
  // Whether the node is a part of the body: it or one below it moves a vertex, if there are any.
  bool IsLiving(int node) const { return living_tips[node] > 0; }
  // Whether it only marks where its parent ends.
  bool IsTip(int node) const;

  Skeleton skeleton;
  std::vector<Vec3> vertices;  // Those of the model, in the skeleton's pose.
  // The point of the scene about which each node turns as a bone: nearly always its own place.
  std::vector<Vec3> pivots;
  std::vector<ParsedName> names;
  std::vector<SkinPatch> patches;
  std::vector<bool> weighted;  // Whether the node moves any vertex at all.
  // False for the meshes, lights and cameras of a file that says which nodes are its skeleton.
  std::vector<bool> may_be_bone;
  bool has_skin = false;         // Whether the skeleton moves a mesh.
  std::vector<int> living_tips;  // How many living branches end at or below the node.
  std::vector<float> reach;      // The longest way down from the node along living ones.
  float extent = 0;              // The longest side of the box round the living nodes.
  float metres_per_unit = 1;     // Rough, until the bones are known.
};

// The model in the pose of `nodes`, which are its own with other transforms.
Figure MakeFigure(const Model& model, std::vector<Node> nodes);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_FIGURE_H_
