#include "solver/rig/carriers.h"

namespace sinew {

std::vector<std::optional<Bone>> FindCarriers(const Figure& figure, const BoneMap& map) {
  const Skeleton& skeleton = figure.skeleton;
  std::vector<std::optional<Bone>> carriers(skeleton.size());
  for (int node = 0; node < skeleton.size(); ++node) {
    carriers[node] = map.BoneAt(node);
    if (!carriers[node] && skeleton.Parent(node) != kNoNode) {
      carriers[node] = carriers[skeleton.Parent(node)];
    }
  }
  return carriers;
}

}  // namespace sinew
