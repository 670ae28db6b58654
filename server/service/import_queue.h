#ifndef SINEW_SERVER_SERVICE_IMPORT_QUEUE_H_
#define SINEW_SERVER_SERVICE_IMPORT_QUEUE_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "server/access/caller.h"
#include "server/common/workers.h"

namespace sinew::server {

// Runs imports on threads of their own, so that other calls never queue behind them, and at a low
// priority, so that running streams come first. Users take turns, and a guest has only one thread
// at a time. Any thread may use it.
class ImportQueue {
 public:
  void Post(const Caller& caller, std::function<void()> task);

 private:
  struct UserQueue {
    std::deque<std::function<void()>> tasks;
    int running = 0;
    bool may_run_several = false;
    std::uint64_t place = 0;  // The lowest goes next.
  };
  using Queues = std::map<std::string, UserQueue>;

  void RunTasks();
  Queues::iterator Next();  // With the lock.

  std::mutex mutex_;
  Queues queues_;
  std::uint64_t last_place_ = 0;
  Workers threads_{"sinew-import", 2, 10};
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_SERVICE_IMPORT_QUEUE_H_
