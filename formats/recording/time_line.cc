#include "formats/recording/time_line.h"

#include <algorithm>

namespace sinew {

double SecondsBetween(std::int64_t earlier_ns, std::int64_t later_ns) {
  const auto [low, high] = std::minmax(earlier_ns, later_ns);
  const double seconds = 1e-9 * static_cast<double>(static_cast<std::uint64_t>(high) -
                                                    static_cast<std::uint64_t>(low));
  return later_ns < earlier_ns ? -seconds : seconds;
}

bool TimeLine::IsLeap(std::int64_t time_ns) const {
  return last_ns_ && (time_ns < *last_ns_ || SecondsBetween(*last_ns_, time_ns) > kLongestInterval);
}

TimeLine::Step TimeLine::Advance(std::int64_t time_ns, std::optional<std::int64_t> next_ns) {
  const std::int64_t last_ns = last_ns_.value_or(time_ns);
  const bool is_leap = IsLeap(time_ns);
  if (is_leap && next_ns && *next_ns >= last_ns && (time_ns < last_ns || *next_ns < time_ns)) {
    return {Kind::kStray};
  }
  last_ns_ = time_ns;
  const double seconds = SecondsBetween(last_ns, time_ns);
  if (seconds < 0 || seconds > kLongestPause) return {Kind::kNewClock, usual_interval_};
  if (is_leap) return {Kind::kPause, seconds};
  if (seconds > 0) usual_interval_ = seconds;
  return {Kind::kInterval, seconds};
}

}  // namespace sinew
