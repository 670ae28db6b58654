#ifndef SINEW_FORMATS_IMPORT_CAPTURE_H_
#define SINEW_FORMATS_IMPORT_CAPTURE_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "sinew/tracking.h"

namespace sinew {

// The body trackers that a captured figure wears, besides headset and hands.
enum class CaptureTrackers : std::uint8_t { kNone, kHips, kHipsAndFeet };

// Whether a file that starts with these bytes (64 are enough) is BVH, plain or xz-compressed.
bool LooksLikeBvh(std::string_view start);

// The tracking that a BVH capture's figure would produce, upright and at a person's size: head and
// wrists, one frame for each of the file's, with times from 0.
absl::StatusOr<std::vector<TrackingFrame>> TrackingFromBvh(
    std::string_view bytes, CaptureTrackers trackers = CaptureTrackers::kNone);
absl::StatusOr<std::vector<TrackingFrame>> TrackingFromBvhFile(
    const std::filesystem::path& path, CaptureTrackers trackers = CaptureTrackers::kNone);

}  // namespace sinew

#endif  // SINEW_FORMATS_IMPORT_CAPTURE_H_
