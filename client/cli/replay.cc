#include <absl/strings/str_cat.h>

#include <algorithm>
#include <chrono>

#include "client/cli/tracking_input.h"
#include "client/cli/verb.h"
#include "client/command_line/stop_signal.h"
#include "client/daemon_flags/daemon_flags.h"

namespace sinew {
namespace {

// When each frame of a recording is due.
class ReplayClock {
 public:
  using Clock = std::chrono::steady_clock;

  Clock::time_point Due(std::int64_t time_ns) {
    if (!latest_ns_) due_ = Clock::now();
    // Time that runs backwards costs no wait, and neither does a leap that no pause explains.
    const double gap =
        (static_cast<double>(time_ns) - static_cast<double>(latest_ns_.value_or(time_ns))) / 1e9;
    if (gap > 0 && gap <= kLongestPauseSeconds)
      due_ += std::chrono::nanoseconds(time_ns - *latest_ns_);
    latest_ns_ = std::max(time_ns, latest_ns_.value_or(time_ns));
    return due_;
  }

 private:
  static constexpr double kLongestPauseSeconds = 3600;

  std::optional<std::int64_t> latest_ns_;
  Clock::time_point due_;
};

class ReplayVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    input_.Declare(flags, "TRACKING");
    flags.Add("--avatar", &avatar_, "The avatar to drive").Required().ValueName("NAME");
    flags.Add("--loop", &loop_, "Start again at the end, until interrupted");
  }

  absl::Status RunWith(const Client& client) override {
    if (loop_ && input_.path() == "-") return UsageError("standard input cannot loop");
    CatchStopSignals();
    absl::Status status = PlayOnce(client);
    while (loop_ && status.ok() && !StopRequested()) status = PlayOnce(client);
    return status;
  }

  // Each round is a stream of its own, whose times start afresh.
  absl::Status PlayOnce(const Client& client) const {
    const auto publisher = client.Publish({.reconnect = false, .keep_every_frame = true});
    PublisherState state;
    for (; !state.connected && !state.ended && !StopRequested(); state = publisher->state()) {
      SleepUnlessStopped(ReplayClock::Clock::now() + std::chrono::milliseconds(2));
    }
    ReplayClock clock;
    absl::Status played = input_.ForEachFrame([&](const v1::TrackingFrame& frame, auto&) {
      if (!SleepUnlessStopped(clock.Due(frame.time_ns())) || publisher->state().ended) {
        return absl::CancelledError();
      }
      publisher->Send(avatar_, frame);
      return absl::OkStatus();
    });
    absl::Status closed = publisher->Close();
    if (!played.ok() && !absl::IsCancelled(played)) return played;
    state = publisher->state();
    if (closed.ok() && state.rejected_frames > 0) {
      const std::string news = absl::StrCat("the daemon rejected ", state.rejected_frames, " of ",
                                            state.sent_frames, " frames: ", state.last_rejection);
      if (state.accepted_frames == 0) return absl::InvalidArgumentError(news);
      Warn(news);
    }
    return closed;
  }

  TrackingInput input_;
  std::string avatar_;
  bool loop_ = false;
};

const VerbRegistration kReplay({"replay",
                                "Drive an avatar from a recording or a capture, in real time",
                                "sinew replay dance.bvh --avatar me --loop"},
                               MakeCommand<ReplayVerb>);

}  // namespace
}  // namespace sinew
