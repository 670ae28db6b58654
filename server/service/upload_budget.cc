#include "server/service/upload_budget.h"

namespace sinew::server {

absl::Status UploadBudget::Take(const Caller& caller, std::int64_t bytes) {
  if (caller.RulesEveryRoom()) return absl::OkStatus();
  const std::scoped_lock lock(mutex_);
  const auto held = by_user_.find(caller.user());
  const std::int64_t wanted = bytes + (held == by_user_.end() ? 0 : held->second);
  if (wanted > limits_.model_mib * kMib) {
    return PastLimit("MiB being uploaded at once by a guest", limits_.model_mib, "--max-model");
  }
  if (wanted > limits_.guest_storage_mib * kMib) {
    return PastLimit("MiB being uploaded at once by a guest", limits_.guest_storage_mib,
                     "--max-guest-storage");
  }
  if (wanted > 0) by_user_[caller.user()] = wanted;
  return absl::OkStatus();
}

void UploadBudget::GiveBack(const Caller& caller, std::int64_t bytes) {
  if (caller.RulesEveryRoom()) return;
  const std::scoped_lock lock(mutex_);
  std::int64_t& held = by_user_[caller.user()];
  held -= bytes;
  if (held == 0) by_user_.erase(caller.user());
}

}  // namespace sinew::server
