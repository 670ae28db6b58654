#ifndef SINEW_SERVER_BASE_FILES_H_
#define SINEW_SERVER_BASE_FILES_H_

#include <absl/status/statusor.h>

#include <string>

namespace sinew::server {

// `what` names the file's purpose in an error.
absl::StatusOr<std::string> ReadSmallFile(const std::string& what, const std::string& path);

}  // namespace sinew::server

#endif  // SINEW_SERVER_BASE_FILES_H_
