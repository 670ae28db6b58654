#include "apps/vmc/output.h"

#include <utility>

#include "base/command_line/command_line.h"
#include "base/status_macros.h"

namespace sinew::vmc {
namespace {

// UDP has no connection: a receiver that starts late learns of a still avatar only by a repeat.
constexpr auto kRepeatAfter = std::chrono::milliseconds(250);

}  // namespace

Output::Output(Client client, std::string avatar, v1::Rig rig, Destinations destinations)
    : client_(std::move(client)),
      avatar_(std::move(avatar)),
      destinations_(std::move(destinations)),
      rig_(std::move(rig)),
      encoder_(destinations_.normalised),
      subscription_(
          client_.Subscribe(Selection(), [this](const v1::PoseBatch& batch) { Receive(batch); })) {}

v1::Selection Output::Selection() const {
  v1::PoseFormat format;
  format.set_space(PoseSpaceFor(rig_));
  format.set_include_tracking(true);
  return SelectAvatar(avatar_, format, destinations_.max_rate_hz);
}

void Output::Receive(const v1::PoseBatch& batch) {
  const std::scoped_lock lock(mutex_);
  for (const v1::PoseUpdate& update : batch.updates()) {
    if (update.has_frame()) {
      frame_ = update.frame();
      SendPose();
      continue;
    }
    view_.reset();
    frame_.reset();
    unread_layout_.reset();
    if (!update.has_layout()) continue;
    if (const absl::Status followed = FollowLayout(update.layout()); !followed.ok()) {
      Warn(std::string(followed.message()));
      unread_layout_ = update.layout();
    }
  }
}

absl::Status Output::FollowLayout(const v1::Layout& layout) {
  if (layout.rig() != rig_.name()) {
    ASSIGN_OR_RETURN(rig_, client_.GetRig(layout.rig()));
  }
  needs_other_space_ = (layout.format().space() == v1::POSE_SPACE_NORMALISED) !=
                       (PoseSpaceFor(rig_) == v1::POSE_SPACE_NORMALISED);
  if (needs_other_space_) return absl::OkStatus();
  ASSIGN_OR_RETURN(view_, HumanoidView::Create(rig_, layout));
  return absl::OkStatus();
}

void Output::SendPose() {
  sent_at_ = Moment::clock::now();
  if (!view_ || !frame_) return;
  const absl::StatusOr<Key> pose = KeyFromFrame(view_->layout(), *frame_);
  if (!pose.ok()) return;
  const float seconds = std::chrono::duration<float>(sent_at_ - started_at_).count();
  for (const std::string& bundle :
       EncodeBundles(encoder_.Encode(*view_, *pose, *frame_, seconds))) {
    for (const auto& socket : destinations_.vmc) Deliver(*socket, bundle);
  }
  if (!destinations_.vrchat) return;
  for (const OscMessage& message :
       EncodeVrchatTrackers(*view_, *pose, *frame_, destinations_.vrchat_roles)) {
    Deliver(*destinations_.vrchat, EncodeMessage(message));
  }
}

void Output::Deliver(const UdpSocket& socket, std::string_view datagram) {
  const absl::Status sent = socket.Send(datagram);
  if (!sent.ok() && !std::exchange(warned_of_sending_, true)) Warn(std::string(sent.message()));
}

absl::Status Output::Tend(Moment now) {
  const SubscriptionState state = subscription_->state();
  if (state.ended) {
    return state.error.ok() ? absl::NotFoundError("the avatar was deleted") : state.error;
  }
  std::unique_lock lock(mutex_);
  if (std::exchange(was_connected_, state.connected) && !state.connected) {
    Warn(std::string(state.error.message()) + "; reconnecting");
    if (frame_) frame_->set_tracking_lost(true);
  }
  if (now - sent_at_ > kRepeatAfter) {
    if (unread_layout_ && FollowLayout(*unread_layout_).ok()) unread_layout_.reset();
    SendPose();
  }
  if (std::exchange(needs_other_space_, false)) {
    v1::Selection selection = Selection();
    lock.unlock();
    subscription_->Select(std::move(selection));
  }
  return absl::OkStatus();
}

void Output::Obey(const OscMessage& message) {
  const std::scoped_lock lock(mutex_);
  if (message.address.starts_with("/VMC/Thru/")) {
    for (const std::string& bundle : EncodeBundles({&message, 1})) {
      for (const auto& socket : destinations_.vmc) Deliver(*socket, bundle);
    }
  } else if (message.address == "/VMC/Ext/Set/Period" && message.Has("iiiiii")) {
    VmcEncoder::Periods periods{};
    for (std::size_t i = 0; i < periods.size(); ++i) periods[i] = message.Int(i);
    encoder_.set_periods(periods);
  } else if (message.address == "/VMC/Ext/Set/Req") {
    encoder_.SendAllNext();
    SendPose();
  }
}

void Output::ShowCalibration(CalibrationState state) {
  const std::scoped_lock lock(mutex_);
  encoder_.set_calibration(state);
}

}  // namespace sinew::vmc
