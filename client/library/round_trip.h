#ifndef SINEW_CLIENT_LIBRARY_ROUND_TRIP_H_
#define SINEW_CLIENT_LIBRARY_ROUND_TRIP_H_

#include <chrono>
#include <deque>
#include <memory>

#include "client/library/session.h"

namespace sinew {

// Times health checks beside a subscription, on the subscription's own thread.
class RoundTripMeter {
 public:
  using Clock = std::chrono::steady_clock;

  explicit RoundTripMeter(const Caller& caller) : caller_(&caller) {}

  // Starts or finishes a check. `busy` is the time spent in the handler since the last poll.
  // Returns how soon it wants to be polled again.
  std::chrono::milliseconds Poll(Clock::duration busy);

  // The shortest of the last few, as a busy machine only ever adds to it.
  Clock::duration round_trip() const;

 private:
  const Caller* caller_;
  std::unique_ptr<Call> check_;
  Clock::time_point started_;
  Clock::duration longest_busy_{0};
  std::deque<Clock::duration> samples_;
};

}  // namespace sinew

#endif  // SINEW_CLIENT_LIBRARY_ROUND_TRIP_H_
