#ifndef SINEW_FORMATS_IMPORT_FILES_H_
#define SINEW_FORMATS_IMPORT_FILES_H_

#include <absl/status/status.h>

#include <filesystem>

namespace sinew::import {

absl::Status NamingPath(const std::filesystem::path& path, const absl::Status& error);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_FILES_H_
