#ifndef SINEW_SERVER_COMMON_WORKERS_H_
#define SINEW_SERVER_COMMON_WORKERS_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace sinew::server {

// Threads for work that may block, which a thread that carries poses must never do.
class Workers {
 public:
  Workers(const char* name, int count, int niceness = 0);
  ~Workers() { Stop(); }

  void Post(std::function<void()> task);
  std::size_t backlog();

  // Runs what was posted, and drops whatever is posted later.
  void Stop();

 private:
  std::function<void()> Next();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_COMMON_WORKERS_H_
