#ifndef SINEW_SERVER_CONTROL_WAKING_QUEUE_H_
#define SINEW_SERVER_CONTROL_WAKING_QUEUE_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "server/common/workers.h"

namespace sinew::server {

// The rigs that stored avatars wear, which a new daemon has yet to measure. It works through them
// while the daemon serves. Any thread may use it.
class WakingQueue {
 public:
  using Wake = std::function<void(const std::string& rig)>;

  explicit WakingQueue(Wake wake) : wake_(std::move(wake)) {}
  ~WakingQueue();
  WakingQueue(const WakingQueue&) = delete;
  WakingQueue& operator=(const WakingQueue&) = delete;

  void Start(const std::set<std::string>& rigs);
  // Someone waits for this one, so it goes before those that nobody has asked for. Never blocks.
  void Hurry(const std::string& rig);
  // Returns how many are still not done.
  std::size_t WaitFor(std::chrono::milliseconds patience);

 private:
  void WakeNext();

  const Wake wake_;
  std::mutex mutex_;
  std::condition_variable progressed_;
  std::deque<std::string> wanted_;
  std::set<std::string> others_;
  std::size_t unfinished_ = 0;
  Workers threads_{"sinew-wake", 2, 10};
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_CONTROL_WAKING_QUEUE_H_
