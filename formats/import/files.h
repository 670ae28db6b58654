#ifndef SINEW_FORMATS_IMPORT_FILES_H_
#define SINEW_FORMATS_IMPORT_FILES_H_

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>

namespace sinew::import {

// The error names the cause but not the path.
absl::StatusOr<std::string> ReadWholeFile(const std::filesystem::path& path);

absl::Status NamingPath(const std::filesystem::path& path, const absl::Status& error);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_FILES_H_
