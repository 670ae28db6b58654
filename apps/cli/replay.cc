#include <absl/strings/str_cat.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "apps/cli/tracking_input.h"
#include "apps/cli/verb.h"
#include "base/stop_signal.h"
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

// Makes the rounds of a loop one stream. The first keeps the recording's times.
class Rounds {
 public:
  v1::TrackingFrame Shift(v1::TrackingFrame frame) {
    constexpr std::uint64_t kGapNs = 11'111'111;
    // Unsigned, as a recording may hold any time.
    const auto time_ns = static_cast<std::uint64_t>(frame.time_ns());
    if (std::exchange(starting_, false)) shift_ns_ = last_ns_ + kGapNs - time_ns;
    last_ns_ = time_ns + shift_ns_;
    frame.set_time_ns(static_cast<std::int64_t>(last_ns_));
    // As with a recentre, the jump back to the start is no motion of the body.
    frame.set_recentre_count(frame.recentre_count() + round_);
    return frame;
  }

  void StartNext() {
    ++round_;
    starting_ = true;
  }

 private:
  std::uint32_t round_ = 0;
  bool starting_ = false;
  std::uint64_t shift_ns_ = 0;
  std::uint64_t last_ns_ = 0;
};

absl::Status ReportRejections(const PublisherState& state) {
  if (state.rejected_frames == 0) return absl::OkStatus();
  const std::string news = absl::StrCat("the daemon rejected ", state.rejected_frames, " of ",
                                        state.sent_frames, " frames: ", state.last_rejection);
  if (state.accepted_frames == 0) return absl::InvalidArgumentError(news);
  Warn(news);
  return absl::OkStatus();
}

class ReplayVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    input_.Declare(flags, "TRACKING");
    flags.Add("--avatar", &avatar_, "The avatar to drive").Required().ValueName("NAME");
    flags.Add("--loop", &loop_, "Start again at the end, until interrupted");
  }

  absl::Status RunWith(const Client& client) override {
    if (loop_ && input_.path() == "-") return UsageError("standard input cannot loop");
    CatchStopSignals();
    const auto publisher = client.Publish({.reconnect = false, .keep_every_frame = true});
    // Frames that waited for the connection would arrive in a heap.
    for (PublisherState state; !state.connected && !state.ended && !StopRequested();
         state = publisher->state()) {
      SleepUnlessStopped(ReplayClock::Clock::now() + std::chrono::milliseconds(2));
    }
    absl::Status status = Play(*publisher);
    status.Update(publisher->Close());
    return status.ok() ? ReportRejections(publisher->state()) : status;
  }

  absl::Status Play(Publisher& publisher) const {
    ReplayClock clock;
    Rounds rounds;
    const auto send = [&](const v1::TrackingFrame& recorded, const auto& /*position*/) {
      const v1::TrackingFrame frame = rounds.Shift(recorded);
      if (!SleepUnlessStopped(clock.Due(frame.time_ns())) || publisher.state().ended) {
        return absl::CancelledError();
      }
      publisher.Send(avatar_, frame);
      return absl::OkStatus();
    };
    absl::Status status = input_.ForEachFrame(send);
    while (loop_ && status.ok()) {
      rounds.StartNext();
      status = input_.ForEachFrame(send);
    }
    return absl::IsCancelled(status) ? absl::OkStatus() : status;
  }

  TrackingInput input_;
  std::string avatar_;
  bool loop_ = false;
};

const Registered<ReplayVerb> kReplay("replay",
                                     "Drive an avatar from a recording or a capture, in real time",
                                     "sinew replay dance.bvh --avatar me --loop");

}  // namespace
}  // namespace sinew
