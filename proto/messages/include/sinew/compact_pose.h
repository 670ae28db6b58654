#ifndef SINEW_COMPACT_POSE_H_
#define SINEW_COMPACT_POSE_H_

// POSE_ENCODING_COMPACT: a pose's root, scale, rotations and translations in about a quarter of the
// bytes. Each pose decodes on its own, without its layout or any earlier pose.

#include <absl/status/status.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "sinew/v1/pose.pb.h"

namespace sinew {

// How finely a joint is kept, by its canonical bone; an empty name is a helper's.
std::uint8_t CompactPrecision(std::string_view bone);

// Moves the four fields of a finite frame into its `compact`. It takes a precision for each joint.
void CompactPose(std::span<const std::uint8_t> precisions, v1::PoseFrame& frame);

// Sets the four fields, and leaves the rest of `frame`. The bytes need not be trusted.
absl::Status DecodeCompactPose(std::string_view compact, v1::PoseFrame& frame);

}  // namespace sinew

#endif  // SINEW_COMPACT_POSE_H_
