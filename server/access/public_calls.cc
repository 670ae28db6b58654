#include "server/access/public_calls.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include "server/common/limits.h"

namespace sinew::server {
namespace {

class PublicCalls {
 public:
  void Add(const std::shared_ptr<Call>& call, const std::shared_ptr<CallHandler>& handler) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(open_, [](const Open& open) { return open.handler.expired(); });
    if (std::cmp_greater_equal(open_.size(), kMaxHealthCalls)) {
      // A connection that floods displaces its own calls first.
      auto oldest = std::ranges::find(open_, call->peer(), &Open::peer);
      if (oldest == open_.end()) oldest = open_.begin();
      if (const std::shared_ptr<Call> ended = oldest->call.lock()) {
        ended->Finish(PastLimit("open health checks and watches", kMaxHealthCalls));
      }
      open_.erase(oldest);
    }
    open_.push_back({call, handler, call->peer()});
  }

 private:
  struct Open {
    std::weak_ptr<Call> call;
    std::weak_ptr<CallHandler> handler;  // Lives until the call closes.
    std::string peer;
  };

  std::mutex mutex_;
  std::vector<Open> open_;
};

}  // namespace

std::vector<Method> BoundPublicCalls(std::vector<Method> methods) {
  const auto calls = std::make_shared<PublicCalls>();
  for (Method& method : methods) {
    method.accept = [calls, accept = std::move(method.accept)](const std::shared_ptr<Call>& call,
                                                               const std::string& authorization) {
      std::shared_ptr<CallHandler> handler = accept(call, authorization);
      calls->Add(call, handler);
      return handler;
    };
  }
  return methods;
}

}  // namespace sinew::server
