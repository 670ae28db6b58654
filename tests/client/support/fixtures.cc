#include "tests/client/support/fixtures.h"

#include <algorithm>

#include "formats/recording/recording.h"
#include "sinew/convert_tracking.h"
#include "tools/mannequin/mannequin.h"
#include "tools/mannequin/motion.h"

namespace sinew::test {

const std::string& SmallModel() {
  static const std::string model = MakeMannequinGlb({.mesh = false});
  return model;
}

v1::TrackingFrame WaveFrame(int index) {
  v1::TrackingFrame frame;
  ToProto(GenerateTracking(Motion::kWave, 1 + index / 90.0), frame);
  return frame;
}

std::string WaveRecording(int frames) {
  std::string text;
  for (int i = 0; i < frames; ++i) text += ToJson(WaveFrame(i)) + "\n";
  return text;
}

std::vector<v1::PoseUpdate> ReadPoses(const std::string& path) {
  std::vector<v1::PoseUpdate> updates;
  for (const std::string& line : ReadLines(path)) {
    EXPECT_TRUE(IsOk(FromJson(line, updates.emplace_back())));
  }
  return updates;
}

Outcome RunSinew(std::vector<std::string> arguments, const ProcessOptions& options) {
  arguments.insert(arguments.begin(), Program("sinew"));
  return RunToEnd(arguments, options);
}

testing::AssertionResult Succeeded(const Outcome& outcome) { return ExitedWith(outcome, 0, ""); }

testing::AssertionResult ExitedWith(const Outcome& outcome, int status, const std::string& cause) {
  if (outcome.status == status && outcome.err.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "expected exit " << status << " naming '" << cause << "', got " << outcome;
}

PoseHandler Inbox::handler() {
  return [this](const v1::PoseBatch& batch) {
    const std::scoped_lock lock(mutex_);
    updates_.insert(updates_.end(), batch.updates().begin(), batch.updates().end());
  };
}

std::vector<v1::Layout> Inbox::layouts() const {
  const std::scoped_lock lock(mutex_);
  std::vector<v1::Layout> found;
  for (const v1::PoseUpdate& update : updates_) {
    if (update.has_layout()) found.push_back(update.layout());
  }
  return found;
}

std::vector<std::string> Inbox::departures() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> found;
  for (const v1::PoseUpdate& update : updates_) {
    if (update.has_departure()) found.push_back(update.departure().avatar());
  }
  return found;
}

std::vector<v1::PoseFrame> Inbox::frames(const std::string& avatar) const {
  const std::scoped_lock lock(mutex_);
  std::vector<v1::PoseFrame> found;
  std::optional<std::uint64_t> layout_id;
  for (const v1::PoseUpdate& update : updates_) {
    if (update.layout().avatar().ends_with("/" + avatar)) {
      layout_id = update.layout().id();
    } else if (update.has_layout() && update.layout().id() == layout_id) {
      layout_id.reset();
    }
    if (update.has_frame() && update.frame().layout_id() == layout_id)
      found.push_back(update.frame());
  }
  return found;
}

bool Inbox::HasTime(const std::string& avatar, std::int64_t time_ns) const {
  return std::ranges::any_of(frames(avatar), [&](const v1::PoseFrame& frame) {
    return frame.time_ns() >= time_ns && !frame.tracking_lost();
  });
}

WithDaemon::WithDaemon()
    : client(Client::Create({.address = daemon.address(), .timeout = kPatience}).value()),
      rig(client.RegisterRig(SmallModel(), "small").value().name()) {
  EXPECT_TRUE(IsOk(client.CreateAvatar("me", rig)));
}

bool WithDaemon::Reaches(Publisher& publisher, const Inbox& inbox, const std::string& avatar) {
  const std::int64_t first_ns = WaveFrame(next_frame).time_ns();
  return WaitUntil([&] {
    publisher.Send(avatar, WaveFrame(next_frame++));
    return inbox.HasTime(avatar, first_ns);
  });
}

}  // namespace sinew::test
