#ifndef SINEW_TESTS_SUPPORT_STATUS_H_
#define SINEW_TESTS_SUPPORT_STATUS_H_

#include <absl/status/statusor.h>
#include <gtest/gtest.h>

#include <string>

namespace sinew::test {

inline const absl::Status& StatusOf(const absl::Status& status) { return status; }
template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

template <typename Result>
testing::AssertionResult IsOk(const Result& result) {
  if (result.ok()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << StatusOf(result).ToString();
}

// Whether `result` is an error whose message contains `cause`.
template <typename Result>
testing::AssertionResult IsRefused(const Result& result, const std::string& cause) {
  const std::string text = StatusOf(result).ToString();
  if (!result.ok() && text.find(cause) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "expected an error naming '" << cause << "', got " << text;
}

}  // namespace sinew::test

#endif  // SINEW_TESTS_SUPPORT_STATUS_H_
