#include <atomic>
#include <chrono>

#include "apps/cli/pose_output.h"
#include "apps/cli/progress_bar.h"
#include "apps/cli/verb.h"
#include "base/status_macros.h"
#include "base/stop_signal.h"
#include "client/daemon_flags/daemon_flags.h"

namespace sinew {
namespace {

std::string ModelOrNothing(const Client& client, const std::string& rig) {
  absl::StatusOr<v1::DownloadRigResponse> content = client.DownloadRig(rig);
  if (content.ok()) return std::move(*content->mutable_chunk());
  Warn(std::string(content.status().message()) + "; writing the skeleton without its model");
  return "";
}

class WatchVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("NAME", &avatar_, "The avatar").Required();
    output_.Declare(flags);
    flags.Add("--frames", &frame_limit_, "Stop after this many poses")
        .Between(1, 1e15)
        .ValueName("N");
    flags.Add("--rate", &rate_hz_, "At most this many poses a second")
        .Between(0.01, 1000)
        .ValueName("HZ");
  }

  absl::Status RunWith(const Client& client) override {
    // The subscription itself would wait for a daemon or an avatar that is not there.
    ASSIGN_OR_RETURN(const v1::Avatar avatar, client.GetAvatar(avatar_));
    // Nor does an avatar with a damaged model ever move.
    if (absl::Status rig = client.GetRig(avatar.rig()).status(); absl::IsDataLoss(rig)) return rig;
    std::string model = output_.wants_model() ? ModelOrNothing(client, avatar.rig()) : "";
    CatchStopSignals();
    RETURN_IF_FAILED(output_.OpenLive(std::move(model)));
    // A recording would rather have a pose late than not at all.
    constexpr std::uint32_t kSpareCredits = 90;
    auto subscription = client.Subscribe(
        SelectAvatar(avatar_, output_.format(), static_cast<float>(rate_hz_.value_or(0))),
        [this](const v1::PoseBatch& batch) { Record(batch); }, {.spare_credits = kSpareCredits});
    absl::Status status = AwaitEnd(*subscription);
    subscription.reset();
    status.Update(written_);
    // Whatever ended it, what was recorded is kept.
    status.Update(output_.Finish());
    return status;
  }

  absl::Status AwaitEnd(const Subscription& subscription) const {
    constexpr std::chrono::milliseconds kLookEvery(20);
    ProgressBar bar("Recording");
    bool was_connected = false;
    while (!done_ && SleepUnlessStopped(std::chrono::steady_clock::now() + kLookEvery)) {
      const SubscriptionState state = subscription.state();
      if (state.ended) return state.error;
      if (std::exchange(was_connected, state.connected) && !state.connected) {
        bar.Erase();
        Warn(std::string(state.error.message()) + "; reconnecting");
      }
      if (frame_limit_ && output_.path() != "-") {
        bar.Update(static_cast<double>(frames_) / static_cast<double>(*frame_limit_));
      }
    }
    return absl::OkStatus();
  }

  void Record(const v1::PoseBatch& batch) {
    for (const v1::PoseUpdate& update : batch.updates()) {
      if (update.has_departure() || IsFinished()) continue;
      written_ = output_.Write(update);
      if (update.has_frame()) ++frames_;
    }
    written_.Update(output_.Flush());
    done_ = IsFinished();
  }

  bool IsFinished() const { return !written_.ok() || frames_.load() == frame_limit_; }

  std::string avatar_;
  PoseOutput output_;
  std::optional<std::int64_t> frame_limit_;
  std::optional<double> rate_hz_;
  absl::Status written_;
  std::atomic<std::int64_t> frames_ = 0;
  std::atomic<bool> done_ = false;
};

const Registered<WatchVerb> kWatch("watch", "Record an avatar's poses",
                                   "sinew watch me --output poses.jsonl --frames 900\n"
                                   "sinew watch me --output take.glb");

}  // namespace
}  // namespace sinew
