#ifndef SINEW_SERVER_SERVICE_REPLIES_H_
#define SINEW_SERVER_SERVICE_REPLIES_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/clock.h"
#include "server/access/caller.h"
#include "sinew/v1/attempt.pb.h"

namespace sinew::server {

using Reply = absl::StatusOr<std::string>;  // A serialised response, or the refusal.

inline Reply ToReply(const absl::Status& status) { return status.ok() ? Reply("") : status; }

template <typename Response>
Reply ToReply(const absl::StatusOr<Response>& response) {
  return response.ok() ? Reply(response->SerializeAsString()) : response.status();
}

// The replies to the latest changes, so that a change which is sent again is made once. Its methods
// block, and any number of workers may call them.
class Replies {
 public:
  // The reply that an earlier attempt got, or a refusal if there may have been one that is
  // forgotten. None if the change is still to be made.
  std::optional<Reply> Earlier(const Caller& caller, const v1::Attempt& attempt);
  // Runs `change`, unless there is an earlier reply.
  Reply Once(const Caller& caller, const v1::Attempt& attempt,
             const std::function<Reply()>& change);

 private:
  using Key = std::pair<std::string, std::string>;  // The user, and the request's id.
  struct Made {
    Key key;
    std::int64_t time_ns = 0;
    std::size_t bytes = 0;
  };

  // It may release the lock if it returns a reply.
  std::optional<Reply> Find(const Key& key, const v1::Attempt& attempt,
                            std::unique_lock<std::mutex>& lock) const;
  void Keep(const Key& key, const Reply& reply);

  std::mutex mutex_;
  std::map<Key, std::shared_future<Reply>> replies_;
  std::deque<Made> made_;  // Oldest first.
  std::size_t bytes_ = 0;
  std::int64_t complete_since_ns_ = MonotonicNs();
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_SERVICE_REPLIES_H_
