#include "tests/deploy/live_room.h"

#include <chrono>

#include "sinew/convert_tracking.h"
#include "sinew/names.h"
#include "tests/support/status.h"
#include "tests/support/wait.h"
#include "tools/mannequin/mannequin.h"
#include "tools/mannequin/motion.h"

namespace sinew::test {
namespace {

constexpr std::int64_t kFrameNs = 11'111'111;
constexpr float kEyeHeight = 1.52F;

}  // namespace

LiveRoom::LiveRoom(const Cluster& cluster, const std::string& name)
    : cluster_(cluster), player_(cluster.ThroughProxy(name)) {
  const v1::Rig rig = player_.RegisterRig(MakeMannequinGlb({.mesh = false})).value();
  v1::Avatar state;
  state.mutable_calibration()->set_eye_height(kEyeHeight);
  EXPECT_TRUE(IsOk(player_.CreateAvatar("me", rig.name(), state)));
  EXPECT_TRUE(IsOk(player_.Equip("me", "right_hand", "sword")));
  subscription_ = cluster.ThroughProxy(name).Subscribe(
      SelectAvatar("me"), [this](const v1::PoseBatch& batch) { Receive(batch); });
  publisher_ = player_.Publish();
  playing_ = std::jthread([this](const std::stop_token& stop) { Play(stop); });
}

bool LiveRoom::IsStreaming() const {
  const std::int64_t goal = sent_ + 1;
  return WaitUntil([&] { return received_ >= goal; });
}

int LiveRoom::Home() const {
  for (int shard = 0; shard < Cluster::kShardCount; ++shard) {
    const v1::DaemonStatus status =
        cluster_.Directly(shard, player_.room()).GetStatus().value_or(v1::DaemonStatus());
    for (const v1::AvatarStatus& avatar : status.avatars()) {
      if (avatar.publishing() && avatar.name() == AvatarName(player_.room(), "me")) return shard;
    }
  }
  return -1;
}

void LiveRoom::ExpectStateIntact() const {
  const auto avatar = cluster_.ThroughProxy(player_.room()).GetAvatar("me");
  ASSERT_TRUE(IsOk(avatar));
  EXPECT_EQ(avatar->calibration().eye_height(), kEyeHeight);
  EXPECT_EQ(avatar->equipment().items_size(), 1);
  EXPECT_EQ(items_, 1);
}

void LiveRoom::Play(const std::stop_token& stop) {
  v1::TrackingFrame frame;
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::nanoseconds(kFrameNs));
    if (in_step_ && received_ < sent_) continue;
    ToProto(GenerateTracking(Motion::kWave, static_cast<double>(sent_) / 90), frame);
    frame.set_time_ns(++sent_ * kFrameNs);
    publisher_->Send("me", frame);
  }
}

void LiveRoom::Receive(const v1::PoseBatch& batch) {
  for (const v1::PoseUpdate& update : batch.updates()) {
    if (update.has_layout()) ++layouts_;
    if (!update.has_frame() || update.frame().tracking_lost()) continue;
    items_ = update.frame().items_size();
    received_ = update.frame().time_ns() / kFrameNs;
  }
}

}  // namespace sinew::test
