#include "client/poses/playback_clock.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

constexpr double kMemorySeconds = 2;
constexpr std::size_t kMaxArrivals = 512;
// Running out of poses shows more than lag does, so the clock slows down sooner than it hurries.
constexpr double kSlowDown = 0.1;
constexpr double kHurry = 0.02;
// A lag that is this much further off than the longest delay is set at once.
constexpr double kJumpSeconds = 0.1;

}  // namespace

void PlaybackClock::NotePose(double pose_time, double interval, double arrival) {
  const double lag = LagAt(arrival);
  const bool first = recent_.empty();
  while (!recent_.empty() &&
         (recent_.front().at < arrival - kMemorySeconds || recent_.size() >= kMaxArrivals)) {
    recent_.pop_front();
  }
  recent_.push_back({arrival, arrival - pose_time, arrival - pose_time + interval});
  const double quickest = std::ranges::min(recent_, {}, &Arrival::transit).transit;
  const double needed = std::ranges::max(recent_, {}, &Arrival::needed_lag).needed_lag;
  wanted_lag_ = std::min(needed, quickest + max_delay_);
  lag_ = first || std::abs(lag - wanted_lag_) > max_delay_ + kJumpSeconds ? wanted_lag_ : lag;
}

double PlaybackClock::LagAt(double now) const {
  const double elapsed = recent_.empty() ? 0 : std::max(now - recent_.back().at, 0.0);
  return std::clamp(wanted_lag_, lag_ - kHurry * elapsed, lag_ + kSlowDown * elapsed);
}

double PlaybackClock::ShownTime(double now) const { return now - LagAt(now); }

bool PlaybackClock::IsInStep(double pose_time, double arrival) const {
  return std::abs(pose_time - ShownTime(arrival)) <= max_delay_ + kJumpSeconds;
}

}  // namespace sinew
