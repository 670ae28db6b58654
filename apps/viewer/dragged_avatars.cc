#include "apps/viewer/dragged_avatars.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status_macros.h"
#include "sinew/convert_geometry.h"
#include "sinew/convert_tracking.h"

namespace sinew::viewer {
namespace {

constexpr std::chrono::seconds kAbandonedAfter{10};
constexpr float kShareEachTick = 0.25F;
constexpr float kFarthestMetres = 1000;

bool IsUsable(const Transform& point) {
  return glm::length(point.position) < kFarthestMetres &&
         std::abs(glm::length(point.orientation) - 1) < 0.01F;
}

Transform PoseOf(const v1::TrackedPose& pose) {
  return {FromProto(pose.position()), FromProto(pose.orientation())};
}

}  // namespace

absl::StatusOr<DraggedAvatars::Dragged> DraggedAvatars::Take(const std::string& avatar,
                                                             const Points& points) const {
  ASSIGN_OR_RETURN(const v1::Avatar state, client_.GetAvatar(avatar));
  std::optional<float> eye_height;
  if (!state.calibration().has_eye_height()) {
    eye_height = points[0].position.y - state.calibration().floor_height();
  }
  return Dragged{client_.Publish({.reconnect = false}), eye_height, points};
}

absl::Status DraggedAvatars::Drag(const v1::AvatarFrame& targets) {
  const v1::TrackingFrame& frame = targets.frame();
  const Points points = {PoseOf(frame.head()), PoseOf(frame.left_hand().wrist()),
                         PoseOf(frame.right_hand().wrist())};
  if (!std::ranges::all_of(points, IsUsable)) {
    return absl::InvalidArgumentError("dragging needs valid poses for the head and both wrists");
  }
  const std::scoped_lock lock(mutex_);
  auto found = dragged_.find(targets.avatar());
  if (found == dragged_.end()) {
    ASSIGN_OR_RETURN(Dragged taken, Take(targets.avatar(), points));
    found = dragged_.emplace(targets.avatar(), std::move(taken)).first;
  }
  Dragged& dragged = found->second;
  dragged.wanted = points;
  dragged.last_heard = Clock::now();
  const PublisherState state = dragged.publisher->state();
  return state.ended ? state.error : absl::OkStatus();
}

void DraggedAvatars::Release(const std::string& avatar) {
  const std::scoped_lock lock(mutex_);
  dragged_.erase(avatar);
}

void DraggedAvatars::Tick() {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (auto entry = dragged_.begin(); entry != dragged_.end();) {
    auto& [avatar, dragged] = *entry;
    if (now - dragged.last_heard > kAbandonedAfter) {
      entry = dragged_.erase(entry);
      continue;
    }
    for (std::size_t i = 0; i < dragged.current.size(); ++i) {
      Transform& point = dragged.current[i];
      point = {glm::mix(point.position, dragged.wanted[i].position, kShareEachTick),
               glm::normalize(
                   glm::slerp(point.orientation, dragged.wanted[i].orientation, kShareEachTick))};
    }
    TrackingFrame frame{.time_ns = std::chrono::nanoseconds(now.time_since_epoch()).count(),
                        .head = TrackedPose{dragged.current[0]}};
    for (const Side side : kSides) frame.hands[side].wrist = TrackedPose{dragged.current[1 + side]};
    v1::PublishTrackingRequest batch;
    v1::AvatarFrame& message = *batch.add_frames();
    message.set_avatar(avatar);
    ToProto(frame, *message.mutable_frame());
    // Without a known eye height, a dragged head would be taken for a wearer of another size.
    if (dragged.eye_height) message.mutable_overlay()->set_eye_height(*dragged.eye_height);
    dragged.publisher->Send(std::move(batch));
    ++entry;
  }
}

}  // namespace sinew::viewer
