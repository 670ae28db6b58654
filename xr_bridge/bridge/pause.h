#ifndef SINEW_XR_BRIDGE_BRIDGE_PAUSE_H_
#define SINEW_XR_BRIDGE_BRIDGE_PAUSE_H_

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace sinew::xr {

// Sleeps, and wakes early for a stop.
inline void Pause(const std::stop_token& stop, std::chrono::nanoseconds length) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, length, [] { return false; });
}

}  // namespace sinew::xr

#endif  // SINEW_XR_BRIDGE_BRIDGE_PAUSE_H_
