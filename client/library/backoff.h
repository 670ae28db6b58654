#ifndef SINEW_CLIENT_LIBRARY_BACKOFF_H_
#define SINEW_CLIENT_LIBRARY_BACKOFF_H_

#include <absl/status/status.h>

#include <algorithm>
#include <chrono>
#include <random>

namespace sinew {

// Pauses between attempts to reconnect. They vary, so that clients do not all return at once.
class Backoff {
 public:
  std::chrono::duration<double> Next() {
    const double seconds = ceiling_ * std::uniform_real_distribution(0.5, 1.0)(random_);
    ceiling_ = std::min(2 * ceiling_, kLongestSeconds);
    return std::chrono::duration<double>(seconds);
  }
  void Reset() { ceiling_ = kFirstSeconds; }

 private:
  static constexpr double kFirstSeconds = 0.05;
  static constexpr double kLongestSeconds = 0.8;

  double ceiling_ = kFirstSeconds;
  std::minstd_rand random_{std::random_device()()};
};

// Whether a stream that ended so may do better next time. A proxy reports a lost daemon as
// INTERNAL, UNKNOWN or CANCELLED, and an avatar that is not found may be about to be declared.
inline bool MayPass(const absl::Status& status, bool token_was_replaced) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsInternal(status) || absl::IsUnknown(status) || absl::IsCancelled(status) ||
         absl::IsNotFound(status) || (absl::IsUnauthenticated(status) && token_was_replaced);
}

}  // namespace sinew

#endif  // SINEW_CLIENT_LIBRARY_BACKOFF_H_
