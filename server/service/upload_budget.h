#ifndef SINEW_SERVER_SERVICE_UPLOAD_BUDGET_H_
#define SINEW_SERVER_SERVICE_UPLOAD_BUDGET_H_

#include <absl/status/status.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "server/access/caller.h"
#include "server/common/limits.h"

namespace sinew::server {

// Bounds the disk space that each guest's unfinished uploads hold. Any thread may use it.
class UploadBudget {
 public:
  explicit UploadBudget(const Limits& limits) : limits_(limits) {}

  // Takes nothing if it refuses.
  absl::Status Take(const Caller& caller, std::int64_t bytes);
  void GiveBack(const Caller& caller, std::int64_t bytes);

 private:
  const Limits& limits_;
  std::mutex mutex_;
  std::map<std::string, std::int64_t> by_user_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_SERVICE_UPLOAD_BUDGET_H_
