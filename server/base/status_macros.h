#ifndef SINEW_SERVER_BASE_STATUS_MACROS_H_
#define SINEW_SERVER_BASE_STATUS_MACROS_H_

#include <absl/status/statusor.h>

#define RETURN_IF_FAILED(expression) \
  if (absl::Status failure = ::sinew::server::StatusIn(expression); !failure.ok()) return failure

namespace sinew::server {

inline absl::Status StatusIn(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusIn(const absl::StatusOr<T>& result) {
  return result.status();
}

}  // namespace sinew::server

#endif  // SINEW_SERVER_BASE_STATUS_MACROS_H_
