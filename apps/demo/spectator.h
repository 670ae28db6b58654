#ifndef SINEW_APPS_DEMO_SPECTATOR_H_
#define SINEW_APPS_DEMO_SPECTATOR_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/clock.h"
#include "sinew/client.h"

namespace sinew {

// A subscriber that times the poses of some avatars from publication to arrival.
class Spectator {
 public:
  Spectator(std::string name, const Client& client, const v1::Selection& selection);

  // A line with rate and latency since the last one.
  std::string TakeReport();
  bool has_seen_poses() const;

 private:
  void Receive(const v1::PoseBatch& batch);

  std::string name_;
  mutable std::mutex mutex_;
  std::int64_t since_ns_ = MonotonicNs();
  std::vector<std::int64_t> latencies_ns_;
  std::set<std::uint64_t> layouts_;
  bool has_seen_poses_ = false;
  std::unique_ptr<Subscription> subscription_;  // Last, as its thread uses the rest.
};

}  // namespace sinew

#endif  // SINEW_APPS_DEMO_SPECTATOR_H_
