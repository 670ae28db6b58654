#ifndef SINEW_FORMATS_IMPORT_COMMON_GLB_H_
#define SINEW_FORMATS_IMPORT_COMMON_GLB_H_

#include <absl/status/statusor.h>

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace sinew::import {

struct GltfChunks {
  std::string_view json;
  std::string_view binary;
};

// The chunks of a GLB. A plain glTF is all JSON.
absl::StatusOr<GltfChunks> SplitGltf(std::string_view bytes);

// Refuses what is not a glTF 2 document.
absl::StatusOr<nlohmann::json> ParseGltfJson(std::string_view text);

// The content of a base64 `data:` URI; none for a damaged one.
std::optional<std::string> DecodeDataUri(std::string_view uri);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_GLB_H_
