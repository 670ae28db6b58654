#ifndef SINEW_CLIENT_LIBRARY_RIG_FETCHER_H_
#define SINEW_CLIENT_LIBRARY_RIG_FETCHER_H_

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

#include "client/library/session.h"

namespace sinew {

// Downloads, beside a running stream, the rigs that a client wears but did not register, so that
// it can give them to a daemon that lacks them. A model that it may not have is left alone.
class RigFetcher {
 public:
  explicit RigFetcher(Caller caller) : caller_(std::move(caller)) {}

  // For one thread only.
  void Want(const std::string& rig_name);

 private:
  void Run(const std::stop_token& stop);
  void Fetch(const std::string& rig_name) const;

  Caller caller_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::string> wanted_;
  std::jthread thread_;
};

}  // namespace sinew

#endif  // SINEW_CLIENT_LIBRARY_RIG_FETCHER_H_
