#ifndef SINEW_FORMATS_IMPORT_CHILD_H_
#define SINEW_FORMATS_IMPORT_CHILD_H_

#include <absl/status/statusor.h>

#include <filesystem>
#include <string_view>

#include "sinew/import.h"

namespace sinew::import {

// The `sinew-import` that belongs to the running program or library, in a build tree or an
// installed one.
absl::StatusOr<std::filesystem::path> FindReaderProgram();

// Has `program` parse the bytes. Whatever it does, it is gone when this returns.
absl::StatusOr<Model> ImportInChild(const std::filesystem::path& program, std::string_view bytes,
                                    const ImportLimits& limits);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_CHILD_H_
