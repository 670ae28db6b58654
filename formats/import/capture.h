#ifndef SINEW_FORMATS_IMPORT_CAPTURE_H_
#define SINEW_FORMATS_IMPORT_CAPTURE_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/line_reader.h"
#include "sinew/tracking.h"

namespace sinew {

// The body trackers that a captured figure wears, besides headset and hands.
enum class CaptureTrackers : std::uint8_t { kNone, kHips, kHipsAndFeet };

// The lines of a file of motion, from the first that is no comment.
struct MotionText {
  std::unique_ptr<LineReader> lines;
  bool is_capture = false;  // BVH, and not a recording.
};

// Unpacks xz as it goes. `path` is what errors call the bytes.
absl::StatusOr<MotionText> OpenMotionText(std::unique_ptr<ByteSource> bytes,
                                          const std::string& path);

using CaptureVisitor = std::function<absl::Status(const TrackingFrame&, std::size_t frame_count)>;

// Gives the tracking that a BVH capture's figure would produce, upright and at a person's size:
// head and wrists, one frame for each of the file's, with times from 0. It gives none before it has
// read the whole file and told `warn` what it mended. A longer capture takes no more memory.
absl::Status TrackCapture(LineReader& lines, CaptureTrackers trackers, const CaptureVisitor& visit,
                          const std::function<void(const std::string&)>& warn);

}  // namespace sinew

#endif  // SINEW_FORMATS_IMPORT_CAPTURE_H_
