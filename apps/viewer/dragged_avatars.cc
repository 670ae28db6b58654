#include "apps/viewer/dragged_avatars.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sinew/convert_geometry.h"
#include "sinew/convert_tracking.h"

namespace sinew::viewer {
namespace {

constexpr std::chrono::seconds kAbandonedAfter{10};
constexpr float kShareEachTick = 0.25F;
constexpr float kFarthestMetres = 1000;
constexpr char kEyeHeightField[] = "calibration.eye_height";

bool IsUsable(const Transform& point) {
  return glm::length(point.position) < kFarthestMetres &&
         std::abs(glm::length(point.orientation) - 1) < 0.01F;
}

Transform PoseOf(const v1::TrackedPose& pose) {
  return {FromProto(pose.position()), FromProto(pose.orientation())};
}

}  // namespace

Puppets::~Puppets() {
  for (auto& [avatar, puppet] : puppets_) HandBack(avatar, puppet);
}

absl::StatusOr<Puppets::Puppet> Puppets::Take(const std::string& avatar,
                                              const Points& points) const {
  const absl::StatusOr<v1::Avatar> state = client_.GetAvatar(avatar);
  if (!state.ok()) return state.status();
  // Without a known eye height, a dragged head would be taken for a wearer of another size.
  std::optional<float> lent;
  if (!state->calibration().has_eye_height()) {
    lent = points[0].position.y - state->calibration().floor_height();
    v1::Avatar change;
    change.mutable_calibration()->set_eye_height(*lent);
    const auto changed = client_.UpdateAvatar(avatar, change, {kEyeHeightField});
    if (!changed.ok()) return changed.status();
  }
  return Puppet{client_.Publish({.reconnect = false}), lent, points};
}

void Puppets::HandBack(const std::string& avatar, Puppet& puppet) const {
  const std::optional<float> lent = std::exchange(puppet.lent_eye_height, std::nullopt);
  if (!lent) return;
  // A calibration made during the drag stays.
  const absl::StatusOr<v1::Avatar> state = client_.GetAvatar(avatar);
  if (!state.ok() || state->calibration().eye_height() != *lent) return;
  client_.UpdateAvatar(avatar, {}, {kEyeHeightField}).IgnoreError();
}

absl::Status Puppets::Drag(const v1::AvatarFrame& targets) {
  const v1::TrackingFrame& frame = targets.frame();
  const Points points = {PoseOf(frame.head()), PoseOf(frame.left_hand().wrist()),
                         PoseOf(frame.right_hand().wrist())};
  if (!std::ranges::all_of(points, IsUsable)) {
    return absl::InvalidArgumentError("dragging needs valid poses for the head and both wrists");
  }
  const std::scoped_lock lock(mutex_);
  auto found = puppets_.find(targets.avatar());
  if (found == puppets_.end()) {
    absl::StatusOr<Puppet> taken = Take(targets.avatar(), points);
    if (!taken.ok()) return taken.status();
    found = puppets_.emplace(targets.avatar(), *std::move(taken)).first;
  }
  Puppet& puppet = found->second;
  puppet.wanted = points;
  puppet.last_heard = Clock::now();
  const PublisherState state = puppet.publisher->state();
  return state.ended ? state.error : absl::OkStatus();
}

void Puppets::Release(const std::string& avatar) {
  const std::scoped_lock lock(mutex_);
  if (auto released = puppets_.extract(avatar)) HandBack(avatar, released.mapped());
}

void Puppets::Tick() {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (auto entry = puppets_.begin(); entry != puppets_.end();) {
    auto& [avatar, puppet] = *entry;
    if (now - puppet.last_heard > kAbandonedAfter) {
      HandBack(avatar, puppet);
      entry = puppets_.erase(entry);
      continue;
    }
    for (std::size_t i = 0; i < puppet.current.size(); ++i) {
      Transform& point = puppet.current[i];
      point = {glm::mix(point.position, puppet.wanted[i].position, kShareEachTick),
               glm::normalize(
                   glm::slerp(point.orientation, puppet.wanted[i].orientation, kShareEachTick))};
    }
    TrackingFrame frame{.time_ns = std::chrono::nanoseconds(now.time_since_epoch()).count(),
                        .head = TrackedPose{puppet.current[0]}};
    for (const Side side : kSides) frame.hands[side].wrist = TrackedPose{puppet.current[1 + side]};
    v1::TrackingFrame message;
    ToProto(frame, message);
    puppet.publisher->Send(avatar, message);
    ++entry;
  }
}

}  // namespace sinew::viewer
