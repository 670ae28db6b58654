#ifndef SINEW_BASE_CLOCK_H_
#define SINEW_BASE_CLOCK_H_

#include <chrono>
#include <cstdint>

namespace sinew {

inline constexpr std::int64_t kMillisecondNs = 1'000'000;
inline constexpr std::int64_t kSecondNs = 1'000'000'000;

inline std::int64_t MonotonicNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline std::int64_t ToNs(double seconds) { return static_cast<std::int64_t>(seconds * 1e9); }
inline double ToSeconds(std::int64_t ns) { return static_cast<double>(ns) / 1e9; }

}  // namespace sinew

#endif  // SINEW_BASE_CLOCK_H_
