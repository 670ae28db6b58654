#ifndef SINEW_SOLVER_BONE_MAP_FIGURE_H_
#define SINEW_SOLVER_BONE_MAP_FIGURE_H_

#include <vector>

#include "sinew/model.h"
#include "solver/bone_map/bone_name.h"
#include "solver/bone_map/skeleton.h"

namespace sinew {

// The vertices that one node moves more than any other does.
struct Flesh {
  int vertices = 0;
  Vec3 centre{0};  // In the scene.
};

// A skeleton with all that is known of its nodes before any is taken for a bone.
struct Figure {
  Skeleton skeleton;
  std::vector<Vec3> vertices;  // Those of the model, in the skeleton's pose.
  std::vector<ParsedName> names;
  std::vector<Flesh> flesh;
  std::vector<bool> weighted;  // Whether the node moves any vertex at all.
  // False for the meshes, lights and cameras of a file that says which nodes are its skeleton.
  std::vector<bool> may_be_bone;
};

// The model in the pose of `nodes`, which are its own with other transforms.
Figure MakeFigure(const Model& model, std::vector<Node> nodes);

}  // namespace sinew

#endif  // SINEW_SOLVER_BONE_MAP_FIGURE_H_
