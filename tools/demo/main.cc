#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstdio>
#include <list>

#include "client/command_line/command_line.h"
#include "client/command_line/stop_signal.h"
#include "tools/demo/cast.h"
#include "tools/demo/private_daemon.h"
#include "tools/demo/spectator.h"

namespace sinew {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::nanoseconds kFramePeriod{1'000'000'000 / 90};
constexpr std::chrono::seconds kFirstReport{2};

class Demo : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--seconds", &seconds_, "How long to run").Between(0, 1e9);
  }

  absl::Status Run() override {
    CatchStopSignals();
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    if (absl::Status started = daemon_.Start(); !started.ok()) return started;
    const absl::StatusOr<Client> client = Client::Create({.address = daemon_.address()});
    if (!client.ok()) return client.status();
    if (absl::Status created = CreateCast(*client); !created.ok()) return created;
    if (absl::Status seated = Attach("Subscriber 1 (the rig's frames)", v1::POSE_SPACE_RIG);
        !seated.ok()) {
      return seated;
    }
    if (absl::Status seated = Attach("Subscriber 2 (normalised)      ", v1::POSE_SPACE_NORMALISED);
        !seated.ok()) {
      return seated;
    }
    return Perform(*client->Publish());
  }

 private:
  // Each has a connection of its own, as a separate program would.
  absl::Status Attach(const char* name, v1::PoseSpace space) {
    const absl::StatusOr<Client> client = Client::Create({.address = daemon_.address()});
    if (!client.ok()) return client.status();
    v1::PoseFormat format;
    format.set_space(space);
    spectators_.emplace_back(name, *client, SelectAvatar("-", format));
    return absl::OkStatus();
  }

  absl::Status Perform(Publisher& publisher) {
    const Clock::time_point start = Clock::now();
    Clock::duration next_report = kFirstReport;
    for (Clock::time_point due = start; SleepUnlessStopped(due);) {
      if (absl::Status running = daemon_.CheckRunning(); !running.ok()) return running;
      const Clock::duration elapsed = Clock::now() - start;
      const double seconds = std::chrono::duration<double>(elapsed).count();
      if (seconds >= seconds_ && std::ranges::all_of(spectators_, &Spectator::has_seen_poses))
        break;
      publisher.Send(CastTracking(seconds, DemoTimeNs()));
      if (elapsed >= next_report) {
        Report();
        next_report = 3 * elapsed;
      }
      due = std::max(due + kFramePeriod, Clock::now());
    }
    Report();
    return absl::OkStatus();
  }

  void Report() {
    for (Spectator& spectator : spectators_) absl::PrintF("%s\n", spectator.TakeReport());
  }

  double seconds_ = 5;
  PrivateDaemon daemon_;
  std::list<Spectator> spectators_;
};

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
  sinew::Demo demo;
  return sinew::RunProgram({"sinew-demo", "Drive generated avatars through a daemon of its own",
                            "sinew-demo --seconds 10"},
                           demo, argc, argv);
}
