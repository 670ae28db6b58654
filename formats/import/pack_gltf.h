#ifndef SINEW_FORMATS_IMPORT_PACK_GLTF_H_
#define SINEW_FORMATS_IMPORT_PACK_GLTF_H_

#include <absl/status/statusor.h>

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace sinew::import {

// A GLB whose first buffer holds all of a document's data: `own_chunk`, data URIs, and the files
// that it names beside the file `model`. Without that, no file is read.
absl::StatusOr<std::string> PackGltf(nlohmann::json document, std::string_view own_chunk,
                                     const std::optional<std::filesystem::path>& model);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_PACK_GLTF_H_
