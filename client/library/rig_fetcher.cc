#include "client/library/rig_fetcher.h"

#include <algorithm>

namespace sinew {

void RigFetcher::Want(const std::string& rig_name) {
  if (caller_.session->kept().FindRig(rig_name)) return;
  const std::scoped_lock lock(mutex_);
  if (std::ranges::find(wanted_, rig_name) == wanted_.end()) wanted_.push_back(rig_name);
  if (!thread_.joinable())
    thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
  changed_.notify_one();
}

void RigFetcher::Run(const std::stop_token& stop) {
  caller_.stop = stop;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !wanted_.empty(); })) {
    const std::string rig_name = wanted_.front();
    lock.unlock();
    Fetch(rig_name);
    lock.lock();
    wanted_.pop_front();
  }
}

void RigFetcher::Fetch(const std::string& rig_name) const {
  v1::GetRigRequest request;
  request.set_name(rig_name);
  const absl::StatusOr<v1::Rig> rig = caller_.Ask<v1::Rig>("GetRig", request);
  if (!rig.ok()) return;
  absl::StatusOr<v1::DownloadRigResponse> content = caller_.Download(rig_name);
  if (!content.ok()) return;
  caller_.session->kept().KeepRig(
      rig_name, std::make_shared<RigSource>(RigSource{rig->display_name(), rig->overrides(),
                                                      *std::move(content), rig->sharing()}));
}

}  // namespace sinew
