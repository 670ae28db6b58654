#ifndef SINEW_APPS_VIEWER_DRAGGED_AVATARS_H_
#define SINEW_APPS_VIEWER_DRAGGED_AVATARS_H_

#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "sinew/client.h"
#include "sinew/geometry.h"

namespace sinew::viewer {

// Avatars whose head and hands a page drags. A mouse moves in jumps and a page may draw slowly, so
// their tracking is published from here, at a headset's pace, easing toward the page's targets.
class DraggedAvatars {
 public:
  explicit DraggedAvatars(Client client) : client_(std::move(client)) {}

  // Takes the head and both wrists. The first call for an avatar takes it over; later ones fail
  // once another publisher has. An avatar with no call for some seconds is released.
  absl::Status Drag(const v1::AvatarFrame& targets);
  void Release(const std::string& avatar);

  // Publishes one frame for each.
  void Tick();

 private:
  using Clock = std::chrono::steady_clock;
  using Points = std::array<Transform, 3>;

  struct Dragged {
    std::unique_ptr<Publisher> publisher;
    std::optional<float> eye_height;  // It stands in for a calibrated one.
    Points current;
    Points wanted;
    Clock::time_point last_heard;
  };

  absl::StatusOr<Dragged> Take(const std::string& avatar, const Points& points) const;

  Client client_;
  std::mutex mutex_;
  std::map<std::string, Dragged> dragged_;
};

}  // namespace sinew::viewer

#endif  // SINEW_APPS_VIEWER_DRAGGED_AVATARS_H_
