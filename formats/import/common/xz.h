#ifndef SINEW_FORMATS_IMPORT_COMMON_XZ_H_
#define SINEW_FORMATS_IMPORT_COMMON_XZ_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/line_reader.h"

namespace sinew::import {

bool IsXz(std::string_view start);

// The lines of plain or xz-compressed text. `max_bytes` limits what is decompressed.
absl::StatusOr<std::unique_ptr<LineReader>> UnpackLines(std::unique_ptr<ByteSource> bytes,
                                                        const std::string& path,
                                                        std::size_t max_bytes);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_XZ_H_
