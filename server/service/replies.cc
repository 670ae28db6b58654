#include "server/service/replies.h"

#include "sinew/names.h"

namespace sinew::server {
namespace {

// Some 2,000 ordinary replies. A client sends its second attempt within moments.
constexpr std::size_t kMaxKeptReplyBytes = std::size_t{2} << 20U;
constexpr std::size_t kReplyOverheadBytes = 768;  // Of its keys, nodes and future.

}  // namespace

std::optional<Reply> Replies::Earlier(const Caller& caller, const v1::Attempt& attempt) {
  std::unique_lock lock(mutex_);
  return Find({caller.user(), attempt.request_id()}, attempt, lock);
}

Reply Replies::Once(const Caller& caller, const v1::Attempt& attempt,
                    const std::function<Reply()>& change) {
  if (attempt.request_id().empty()) return change();
  const Key key(caller.user(), attempt.request_id());
  std::unique_lock lock(mutex_);
  if (std::optional<Reply> earlier = Find(key, attempt, lock)) return *earlier;
  std::promise<Reply> promise;
  replies_[key] = promise.get_future();
  lock.unlock();
  Reply reply = change();
  promise.set_value(reply);
  Keep(key, reply);
  return reply;
}

std::optional<Reply> Replies::Find(const Key& key, const v1::Attempt& attempt,
                                   std::unique_lock<std::mutex>& lock) const {
  if (attempt.request_id().size() > kMaxIdBytes) {
    return absl::InvalidArgumentError("attempt.request_id is longer than 128 bytes");
  }
  if (const auto found = replies_.find(key); found != replies_.end()) {
    const std::shared_future<Reply> reply = found->second;
    lock.unlock();  // The earlier attempt may still be at work.
    return reply.get();
  }
  if (attempt.elapsed_ns() <= MonotonicNs() - complete_since_ns_) return std::nullopt;
  return absl::UnavailableError(
      "the reply was lost, and the daemon cannot tell whether it made the change; look before "
      "sending it again");
}

void Replies::Keep(const Key& key, const Reply& reply) {
  const std::size_t size = reply.ok() ? reply->size() : reply.status().message().size();
  const std::scoped_lock lock(mutex_);
  bytes_ += made_.emplace_back(Made{key, MonotonicNs(), size + kReplyOverheadBytes}).bytes;
  for (; bytes_ > kMaxKeptReplyBytes; made_.pop_front()) {
    bytes_ -= made_.front().bytes;
    complete_since_ns_ = made_.front().time_ns;
    replies_.erase(made_.front().key);
  }
}

}  // namespace sinew::server
