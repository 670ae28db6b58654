#include "xr_bridge/bridge/avatar_link.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "xr_bridge/bridge/pause.h"

namespace sinew::xr {
namespace {

constexpr std::chrono::milliseconds kDaemonRetryInterval{250};

std::string DescribeWait(const absl::Status& cause) {
  return cause.ok() ? "connecting" : absl::StrCat("waiting: ", cause.message());
}

}  // namespace

AvatarLink::AvatarLink(Client client, std::string avatar, std::optional<ModelFile> model)
    : client_(std::move(client)),
      avatar_(std::move(avatar)),
      model_(std::move(model)),
      connecting_([this](const std::stop_token& stop) { Connect(stop); }) {}

void AvatarLink::Connect(const std::stop_token& stop) {
  for (bool first = true; !stop.stop_requested(); first = false) {
    const absl::Status status = EnsureAvatar();
    // A daemon that came late may get its avatars later still. At once, it is a typing error.
    const bool may_pass = absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
                          absl::IsAlreadyExists(status) || (absl::IsNotFound(status) && !first);
    {
      const std::scoped_lock lock(mutex_);
      (may_pass ? waiting_for_ : failure_) = status;
      if (status.ok()) publisher_ = client_.Publish();
    }
    if (!may_pass) break;
    Pause(stop, kDaemonRetryInterval);
  }
  model_.reset();
}

absl::Status AvatarLink::EnsureAvatar() const {
  const absl::StatusOr<v1::Avatar> avatar = client_.GetAvatar(avatar_);
  if (!avatar.ok() && !absl::IsNotFound(avatar.status())) return avatar.status();
  if (!model_) {
    if (avatar.ok()) return absl::OkStatus();
    return absl::NotFoundError(
        absl::StrCat(avatar.status().message(), "; add --rig MODEL to create it"));
  }
  const absl::StatusOr<v1::Rig> rig = client_.RegisterRig(model_->bytes, model_->name);
  if (!rig.ok())
    return {rig.status().code(), absl::StrCat(model_->name, ": ", rig.status().message())};
  if (!avatar.ok()) return client_.CreateAvatar(avatar_, rig->name()).status();

  // A rig of the same model may carry its owner's bone overrides, which must not be lost.
  const absl::StatusOr<v1::Rig> worn = client_.GetRig(avatar->rig());
  if (worn.ok() && worn->content_sha256() == rig->content_sha256()) return absl::OkStatus();
  v1::Avatar change;
  change.set_rig(rig->name());
  return client_.UpdateAvatar(avatar_, change, {"rig"}).status();
}

void AvatarLink::Send(const v1::TrackingFrame& frame) {
  const std::scoped_lock lock(mutex_);
  if (publisher_) publisher_->Send(avatar_, frame);
}

absl::Status AvatarLink::Close() {
  const std::scoped_lock lock(mutex_);
  if (!publisher_) return waiting_for_;
  const PublisherState state = publisher_->state();
  return state.connected ? publisher_->Close() : state.error;
}

absl::Status AvatarLink::failure() const {
  const std::scoped_lock lock(mutex_);
  if (!publisher_) return failure_;
  const PublisherState state = publisher_->state();
  return state.ended ? state.error : absl::OkStatus();
}

std::string AvatarLink::Describe() const {
  const std::scoped_lock lock(mutex_);
  if (!publisher_) return DescribeWait(waiting_for_);
  const PublisherState state = publisher_->state();
  if (!state.connected) return DescribeWait(state.error);
  if (state.rejected_frames == 0) return absl::StrCat("streaming to ", avatar_);
  return absl::StrCat("streaming to ", avatar_, " (a frame was rejected: ", state.last_rejection,
                      ")");
}

}  // namespace sinew::xr
