#ifndef SINEW_SOLVER_RIG_SHAPE_SURFACE_H_
#define SINEW_SOLVER_RIG_SHAPE_SURFACE_H_

#include <array>
#include <optional>
#include <vector>

#include "sinew/bone.h"
#include "sinew/geometry.h"

namespace sinew {

struct SurfacePoint {
  Vec3 position{0};          // In the Humanoid's T-pose, in metres.
  std::optional<Bone> bone;  // The bone that moves it most; none if it stays with the scene.
  // Whether it is moved by a node that only hangs from the bone, as hair, a cape or a prop is. The
  // bone's own node and its twist bones do not count as such.
  bool is_attachment = false;
};

// A model's outside, from which the shape of its body and hands is measured. It is not kept.
struct Surface {
  std::vector<SurfacePoint> points;  // One for each of Model::vertices, so its triangles apply.
  // The end of each finger; for one that the rig lacks, where it would be.
  std::array<std::array<Vec3, kFingerCount>, 2> fingertips{};
  // For each bone, the T-pose from the model's scene as bound, once that is scaled to metres.
  PerBone<Transform> from_scene{};
  float metres_per_unit = 1;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_SHAPE_SURFACE_H_
