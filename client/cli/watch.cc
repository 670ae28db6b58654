#include <atomic>
#include <chrono>

#include "client/cli/verb.h"
#include "client/command_line/stop_signal.h"
#include "client/daemon_flags/daemon_flags.h"
#include "client/recording/recording.h"

namespace sinew {
namespace {

class WatchVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("NAME", &avatar_, "The avatar").Required();
    flags.Add("--output", &output_, "The pose recording to write; - is standard output")
        .ValueName("POSES");
    flags.Add("--frames", &frame_limit_, "Stop after this many poses")
        .Between(1, 1e15)
        .ValueName("N");
  }

  absl::Status RunWith(const Client& client) override {
    // The subscription itself would wait for a daemon or an avatar that is not there.
    if (const auto avatar = client.GetAvatar(avatar_); !avatar.ok()) return avatar.status();
    CatchStopSignals();
    absl::StatusOr<RecordingWriter> writer = RecordingWriter::Create(output_);
    if (!writer.ok()) return writer.status();
    // A recording would rather have a pose late than not at all.
    constexpr std::uint32_t kSpareCredits = 90;
    auto subscription = client.Subscribe(
        SelectAvatar(avatar_), [&](const v1::PoseBatch& batch) { Record(batch, *writer); },
        {.spare_credits = kSpareCredits});
    const absl::Status ended = AwaitEnd(*subscription);
    subscription.reset();
    return written_.ok() ? ended : written_;
  }

  absl::Status AwaitEnd(const Subscription& subscription) const {
    constexpr std::chrono::milliseconds kLookEvery(20);
    bool was_connected = false;
    while (!done_ && SleepUnlessStopped(std::chrono::steady_clock::now() + kLookEvery)) {
      const SubscriptionState state = subscription.state();
      if (state.ended) return state.error;
      if (std::exchange(was_connected, state.connected) && !state.connected) {
        Warn(std::string(state.error.message()) + "; reconnecting");
      }
    }
    return absl::OkStatus();
  }

  void Record(const v1::PoseBatch& batch, RecordingWriter& writer) {
    for (const v1::PoseUpdate& update : batch.updates()) {
      if (update.has_departure() || IsFull()) continue;
      written_.Update(writer.Write(update));
      if (update.has_frame()) ++frames_;
    }
    written_.Update(writer.Commit());
    done_ = !written_.ok() || IsFull();
  }

  bool IsFull() const { return frames_ == frame_limit_; }

  std::string avatar_;
  std::string output_ = "-";
  std::optional<std::int64_t> frame_limit_;
  std::int64_t frames_ = 0;
  absl::Status written_;
  std::atomic<bool> done_ = false;
};

const VerbRegistration kWatch({"watch", "Record an avatar's poses",
                               "sinew watch me --output poses.jsonl --frames 900"},
                              MakeCommand<WatchVerb>);

}  // namespace
}  // namespace sinew
