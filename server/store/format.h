#ifndef SINEW_SERVER_STORE_FORMAT_H_
#define SINEW_SERVER_STORE_FORMAT_H_

#include <absl/status/statusor.h>

#include <filesystem>

#include "server/store/database.h"
#include "server/store/model_files.h"

namespace sinew::server {

// The database at `path`, checked, in today's format and locked. It is created or migrated if need
// be. One that is damaged, newer or another program's is left untouched.
absl::StatusOr<Database> OpenCurrentFormat(const std::filesystem::path& path, ModelFiles& models);

}  // namespace sinew::server

#endif  // SINEW_SERVER_STORE_FORMAT_H_
