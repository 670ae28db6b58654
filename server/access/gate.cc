#include "server/access/gate.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "base/status_macros.h"
#include "server/common/log.h"

namespace sinew::server {
namespace {

constexpr std::int64_t kCallsForAnAvatar = 2;  // Its wearer publishes and subscribes.

absl::Status ShuttingDown() { return absl::UnavailableError("the daemon is shutting down"); }

}  // namespace

absl::Status Gate::Load() {
  ASSIGN_OR_RETURN(Policy read, Policy::Read(options_));
  const auto policy = std::make_shared<const Policy>(std::move(read));
  for (const std::string& line : policy->summary()) LogInfo(line);
  {
    const std::scoped_lock lock(mutex_);
    policy_ = policy;
  }
  for (const Entry& entry : CopyEntries()) {
    const absl::StatusOr<Caller> caller = policy->Identify(entry.credentials);
    if (!caller.ok()) entry.admission.call->Finish(caller.status());
  }
  return absl::OkStatus();
}

absl::StatusOr<AdmissionPtr> Gate::Admit(const std::shared_ptr<Call>& call,
                                         const std::string& authorization, const Rule& rule) {
  const std::shared_ptr<const Policy> policy = CurrentPolicy();
  Credentials credentials{authorization, policy->AsksForUsers() ? call->FindUsers() : PeerUsers()};
  ASSIGN_OR_RETURN(Caller caller, policy->Identify(credentials));
  if (std::ranges::none_of(rule.any_of, [&](Scope scope) { return caller.Has(scope); })) {
    return absl::PermissionDeniedError("the token lacks the scope '" +
                                       ScopeName(rule.any_of.front()) + "'");
  }
  std::unique_lock lock(mutex_);
  if (policy != policy_) {  // A reload came between, and has not seen this call.
    lock.unlock();
    return Admit(call, authorization, rule);
  }
  RETURN_IF_FAILED(CheckSpace(caller));
  call->KeepConnection();
  ++calls_by_user_[caller.user()];
  const auto entry = entries_.insert(
      entries_.end(), {{call, std::move(caller)}, std::move(credentials), rule.is_endless});
  return AdmissionPtr(&entry->admission,
                      [this, entry](const Admission* /*admission*/) { Leave(entry); });
}

void Gate::EndExpiredCalls() {
  if (options_.keys.empty()) return;
  const std::time_t now_s = std::time(nullptr);
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    if (entry.admission.caller.claims().expiry_s <= now_s) {
      entry.admission.call->Finish(absl::UnauthenticatedError("the token has expired"));
    }
  }
}

void Gate::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const Entry& entry : entries_) {
    if (entry.is_endless) entry.admission.call->Finish(ShuttingDown());
  }
}

std::shared_ptr<const Policy> Gate::CurrentPolicy() {
  const std::scoped_lock lock(mutex_);
  return policy_;
}

std::vector<Gate::Entry> Gate::CopyEntries() {
  const std::scoped_lock lock(mutex_);
  return {entries_.begin(), entries_.end()};
}

absl::Status Gate::CheckSpace(const Caller& caller) const {
  if (closed_) return ShuttingDown();
  if (std::cmp_greater_equal(entries_.size(), limits_.streams)) {
    return PastLimit("open streams and calls", limits_.streams, "--max-streams");
  }
  const auto held = calls_by_user_.find(caller.user());
  if (held == calls_by_user_.end() || caller.RulesEveryRoom()) return absl::OkStatus();
  const std::int64_t quota =
      limits_.guest_streams + (caller.is_guest() ? 0 : kCallsForAnAvatar * limits_.room_avatars);
  if (held->second < quota) return absl::OkStatus();
  if (caller.is_guest()) {
    return PastLimit("open streams and calls for a guest", quota, "--max-guest-streams");
  }
  return PastLimit("open streams and calls for an administrator of some rooms", quota,
                   "--max-room-avatars");
}

void Gate::Leave(std::list<Entry>::iterator entry) {
  const std::scoped_lock lock(mutex_);
  const auto held = calls_by_user_.find(entry->admission.caller.user());
  if (--held->second == 0) calls_by_user_.erase(held);
  entries_.erase(entry);
}

}  // namespace sinew::server
