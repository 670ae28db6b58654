#ifndef SINEW_SERVER_STORE_FORMAT_1_H_
#define SINEW_SERVER_STORE_FORMAT_1_H_

#include <absl/status/statusor.h>

#include <vector>

#include "server/store/database.h"
#include "server/store/model_files.h"
#include "server/store/records.h"

namespace sinew::server {

// Format 1 kept each rig's model in parts in the database, had one owner for a rig, and had no
// checksums. This copies the models out, and returns the records in today's form.
absl::StatusOr<std::vector<StoreChange>> ReadFormat1(Database& database, ModelFiles& models);

}  // namespace sinew::server

#endif  // SINEW_SERVER_STORE_FORMAT_1_H_
