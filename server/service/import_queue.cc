#include "server/service/import_queue.h"

#include <utility>

namespace sinew::server {

void ImportQueue::Post(const Caller& caller, std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  const auto [queue, is_new] = queues_.try_emplace(caller.user());
  if (is_new) queue->second.place = ++last_place_;
  queue->second.may_run_several = caller.RulesEveryRoom();
  queue->second.tasks.push_back(std::move(task));
  threads_.Post([this] { RunTasks(); });
}

void ImportQueue::RunTasks() {
  std::unique_lock lock(mutex_);
  for (auto next = Next(); next != queues_.end(); next = Next()) {
    UserQueue& queue = next->second;
    std::function<void()> task = std::move(queue.tasks.front());
    queue.tasks.pop_front();
    ++queue.running;
    queue.place = ++last_place_;
    lock.unlock();
    task();
    task = nullptr;
    lock.lock();
    queue.place = ++last_place_;  // Behind those who came meanwhile.
    if (--queue.running == 0 && queue.tasks.empty()) queues_.erase(next);
  }
}

ImportQueue::Queues::iterator ImportQueue::Next() {
  auto next = queues_.end();
  for (auto each = queues_.begin(); each != queues_.end(); ++each) {
    const UserQueue& queue = each->second;
    if (queue.tasks.empty() || (queue.running > 0 && !queue.may_run_several)) continue;
    if (next == queues_.end() || queue.place < next->second.place) next = each;
  }
  return next;
}

}  // namespace sinew::server
