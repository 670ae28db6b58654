#ifndef SINEW_COMPACT_POSE_H_
#define SINEW_COMPACT_POSE_H_

// POSE_ENCODING_COMPACT: a pose's root, scale, rotations and translations in about a fifth of the
// bytes. Each pose decodes on its own, without its layout or any earlier pose.

#include <absl/status/status.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "sinew/v1/pose.pb.h"

namespace sinew {

class CompactPoseEncoder {
 public:
  // The layout's bones decide how finely each joint is kept.
  explicit CompactPoseEncoder(const v1::Layout& layout);

  // Moves the four fields of a finite frame of that layout into its `compact`.
  void Compact(v1::PoseFrame& frame) const;

 private:
  struct Run {
    std::uint32_t precision = 0;
    std::uint32_t joints = 0;
  };

  std::vector<Run> runs_;
};

// Sets the four fields, and leaves the rest of `frame`. The bytes need not be trusted.
absl::Status DecodeCompactPose(std::string_view compact, v1::PoseFrame& frame);

}  // namespace sinew

#endif  // SINEW_COMPACT_POSE_H_
