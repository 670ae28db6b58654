#include "apps/demo/spectator.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <utility>

#include "base/clock.h"

namespace sinew {

Spectator::Spectator(std::string name, const Client& client, const v1::Selection& selection)
    : name_(std::move(name)),
      subscription_(
          client.Subscribe(selection, [this](const v1::PoseBatch& batch) { Receive(batch); })) {}

void Spectator::Receive(const v1::PoseBatch& batch) {
  const std::int64_t now_ns = MonotonicNs();
  const std::scoped_lock lock(mutex_);
  for (const v1::PoseUpdate& update : batch.updates()) {
    // Only a tracked pose echoes the time at which the demo published it.
    if (!update.has_frame() || update.frame().tracking_lost()) continue;
    latencies_ns_.push_back(now_ns - update.frame().time_ns());
    layouts_.insert(update.frame().layout_id());
    has_seen_poses_ = true;
  }
}

std::string Spectator::TakeReport() {
  const std::scoped_lock lock(mutex_);
  const std::int64_t now_ns = MonotonicNs();
  const double seconds = (now_ns - std::exchange(since_ns_, now_ns)) * 1e-9;
  const std::size_t avatars = std::exchange(layouts_, {}).size();
  std::vector<std::int64_t> latencies = std::exchange(latencies_ns_, {});
  if (latencies.empty()) return absl::StrFormat("%s: no poses", name_);
  std::ranges::sort(latencies);
  return absl::StrFormat("%s: %d avatars at %.0f Hz, latency %.2f ms median, %.2f ms p99", name_,
                         avatars, latencies.size() / seconds / avatars,
                         latencies[latencies.size() / 2] * 1e-6,
                         latencies[latencies.size() * 99 / 100] * 1e-6);
}

bool Spectator::has_seen_poses() const {
  const std::scoped_lock lock(mutex_);
  return has_seen_poses_;
}

}  // namespace sinew
