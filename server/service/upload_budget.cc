#include "server/service/upload_budget.h"

namespace sinew::server {
namespace {

constexpr std::int64_t kLargestModelsInFlight = 4;

}  // namespace

absl::Status UploadBudget::Take(const Caller& caller, std::int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const std::int64_t model_mib = limits_.model_mib;
  const auto held = by_user_.find(caller.user());
  if (caller.is_guest() && held != by_user_.end() && held->second + bytes > model_mib * kMib) {
    return PastLimit("MiB being uploaded at once by a guest", model_mib, "--max-model");
  }
  if (total_ + bytes > kLargestModelsInFlight * model_mib * kMib) {
    return PastLimit("MiB being uploaded at once", kLargestModelsInFlight * model_mib,
                     "--max-model");
  }
  total_ += bytes;
  by_user_[caller.user()] += bytes;
  return absl::OkStatus();
}

void UploadBudget::GiveBack(const Caller& caller, std::int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  total_ -= bytes;
  std::int64_t& held = by_user_[caller.user()];
  held -= bytes;
  if (held == 0) by_user_.erase(caller.user());
}

}  // namespace sinew::server
