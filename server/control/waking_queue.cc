#include "server/control/waking_queue.h"

namespace sinew::server {

WakingQueue::~WakingQueue() {
  const std::scoped_lock lock(mutex_);
  wanted_.clear();
  others_.clear();
}

void WakingQueue::Start(const std::set<std::string>& rigs) {
  const std::scoped_lock lock(mutex_);
  others_ = rigs;
  unfinished_ = rigs.size();
  for (std::size_t i = 0; i < rigs.size(); ++i) threads_.Post([this] { WakeNext(); });
}

void WakingQueue::Hurry(const std::string& rig) {
  const std::scoped_lock lock(mutex_);
  if (others_.erase(rig) > 0) wanted_.push_back(rig);
}

std::size_t WakingQueue::WaitFor(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  progressed_.wait_for(lock, patience, [this] { return unfinished_ == 0; });
  return unfinished_;
}

void WakingQueue::WakeNext() {
  std::unique_lock lock(mutex_);
  if (wanted_.empty()) {
    if (others_.empty()) return;
    wanted_.push_back(others_.extract(others_.begin()).value());
  }
  const std::string rig = std::move(wanted_.front());
  wanted_.pop_front();
  lock.unlock();
  wake_(rig);
  lock.lock();
  --unfinished_;
  progressed_.notify_all();
}

}  // namespace sinew::server
