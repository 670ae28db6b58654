#include "xr_bridge/bridge/latest_sample.h"

#include <utility>

namespace sinew::xr {

void LatestSample::Put(const Sample& sample) {
  {
    const std::scoped_lock lock(mutex_);
    sample_ = sample;
    problem_ = absl::OkStatus();
  }
  filled_.notify_one();
}

std::optional<Sample> LatestSample::Take(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  filled_.wait_for(lock, timeout, [&] { return sample_.has_value(); });
  return std::exchange(sample_, std::nullopt);
}

void LatestSample::SetProblem(absl::Status problem) {
  const std::scoped_lock lock(mutex_);
  problem_ = std::move(problem);
}

absl::Status LatestSample::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

}  // namespace sinew::xr
