#ifndef SINEW_TESTS_SUPPORT_WAIT_H_
#define SINEW_TESTS_SUPPORT_WAIT_H_

#include <chrono>
#include <functional>

namespace sinew::test {

// Long enough for a machine that is loaded many times over. Only a failing test waits this long.
inline constexpr std::chrono::seconds kPatience{90};

// Polls `condition` until it holds. False if it still does not after `patience`.
[[nodiscard]] bool WaitUntil(const std::function<bool()>& condition,
                             std::chrono::milliseconds patience = kPatience);

}  // namespace sinew::test

#endif  // SINEW_TESTS_SUPPORT_WAIT_H_
