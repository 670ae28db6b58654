#ifndef SINEW_FORMATS_IMPORT_COMMON_BVH_H_
#define SINEW_FORMATS_IMPORT_COMMON_BVH_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/line_reader.h"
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

// One frame: a number for each channel of each joint.
using BvhRow = std::span<const float>;

struct Bvh {
  std::vector<Transform> SceneFromJoints(BvhRow row) const;

  std::vector<BvhJoint> joints;
  std::size_t column_count = 0;
  std::size_t stated_frames = 0;
  std::size_t frame_count = 0;  // Of the rows that were read.
  double frame_seconds = 0;
  std::vector<float> first_row;
  std::vector<std::string> warnings;  // What was skipped or mended.
};

Transform ParentFromJoint(const BvhJoint& joint, BvhRow row);

bool IsBlankOrComment(std::string_view line);
// Whether a file is BVH, by its first line that is neither.
bool OpensBvh(std::string_view line);

using BvhRowVisitor = std::function<absl::Status(BvhRow)>;

// Hands on each row as it is read, and keeps only the first. The motion may be missing. After a
// fault, `bvh` has what came before it. A row of the wrong length gives OUT_OF_RANGE.
absl::Status ParseBvh(LineReader& lines, const ImportLimits& limits, const BvhRowVisitor& visit,
                      Bvh& bvh);

// The figure of a plain or xz-compressed file.
absl::StatusOr<Model> ReadBvhSkeleton(std::string_view bytes, const ImportLimits& limits);

// The figure, with one node for each joint, and the unit that gives it a person's size. It rests in
// the zero pose, or as in the first frame where the zero pose is not shaped like a body.
Model ModelFromBvh(const Bvh& bvh);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_BVH_H_
