#ifndef SINEW_BASE_STATUS_MACROS_H_
#define SINEW_BASE_STATUS_MACROS_H_

#include <absl/status/statusor.h>

#include <utility>

// Takes an absl::Status or an absl::StatusOr.
#define RETURN_IF_FAILED(expression) \
  if (absl::Status failure = ::sinew::StatusIn(expression); !failure.ok()) return failure

// ASSIGN_OR_RETURN(const std::string text, ReadText(path));
#define ASSIGN_OR_RETURN(declaration, ...) \
  SINEW_ASSIGN_OR_RETURN(SINEW_JOIN(result_on_line_, __LINE__), declaration, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses.
#define SINEW_ASSIGN_OR_RETURN(result, declaration, ...) \
  auto result = (__VA_ARGS__);                           \
  if (!result.ok()) return result.status();              \
  declaration = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define SINEW_JOIN(left, right) SINEW_JOIN_EXPANDED(left, right)
#define SINEW_JOIN_EXPANDED(left, right) left##right

namespace sinew {

inline absl::Status StatusIn(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusIn(const absl::StatusOr<T>& result) {
  return result.status();
}

}  // namespace sinew

#endif  // SINEW_BASE_STATUS_MACROS_H_
