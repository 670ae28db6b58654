#ifndef SINEW_BASE_FILES_H_
#define SINEW_BASE_FILES_H_

#include <absl/status/statusor.h>

#include <string>

namespace sinew {

// `what` names the file's purpose in an error.
absl::StatusOr<std::string> ReadSmallFile(const std::string& what, const std::string& path);

}  // namespace sinew

#endif  // SINEW_BASE_FILES_H_
