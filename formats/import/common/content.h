#ifndef SINEW_FORMATS_IMPORT_COMMON_CONTENT_H_
#define SINEW_FORMATS_IMPORT_COMMON_CONTENT_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace sinew::import {

enum class Format : std::uint8_t { kGlb, kGltf, kFbx, kCollada, kPmx, kBvh };

// Tells a format from the bytes alone; the error says what else they look like.
absl::StatusOr<Format> DetectFormat(std::string_view bytes);

// The refusal for input past a limit, as in PastLimit("nodes", 20000).
absl::Status PastLimit(std::string_view what, std::size_t limit);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_CONTENT_H_
