#ifndef SINEW_FORMATS_IMPORT_COMMON_BVH_H_
#define SINEW_FORMATS_IMPORT_COMMON_BVH_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/import/include/sinew/import.h"
#include "sinew/geometry.h"

namespace sinew::import {

struct BvhChannel {
  enum class Kind : std::uint8_t { kPosition, kRotation, kScale };
  Kind kind = Kind::kPosition;
  int axis = 0;
};

struct BvhJoint {
  std::string name;  // An End Site has its parent's, with ".end" added.
  int parent = -1;   // Lower than this joint's index.
  Vec3 offset{0};
  std::vector<BvhChannel> channels;
  std::size_t first_column = 0;
  bool adds_offset = false;  // Its position channels move it from `offset` and do not replace that.
};

struct Bvh {
  Transform ParentFromJoint(const BvhJoint& joint, std::size_t frame) const;
  std::vector<Transform> SceneFromJoints(std::size_t frame) const;

  std::vector<BvhJoint> joints;
  std::size_t frame_count = 0;
  std::size_t column_count = 0;
  double frame_seconds = 0;
  std::vector<float> values;  // Row by row.
};

// Reads plain or xz-compressed BVH. The motion may be missing.
absl::StatusOr<Bvh> ParseBvh(std::string_view bytes, const ImportLimits& limits);

// The figure, with one node for each joint, and the unit that gives it a person's size. It rests in
// the zero pose, or as in the first frame where the zero pose is not shaped like a body.
Model ModelFromBvh(const Bvh& bvh);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_BVH_H_
