#ifndef SINEW_CLIENT_LIBRARY_FRAME_QUEUE_H_
#define SINEW_CLIENT_LIBRARY_FRAME_QUEUE_H_

#include <deque>
#include <string>
#include <unordered_map>
#include <utility>

#include "sinew/v1/stream.pb.h"

namespace sinew {

// Tracking that waits to be sent: every frame, or each avatar's newest.
class FrameQueue {
 public:
  explicit FrameQueue(bool keep_every_frame) : keep_every_frame_(keep_every_frame) {}

  bool empty() const { return frames_.empty(); }

  // Returns whether it replaced an older frame.
  bool Push(v1::AvatarFrame frame) {
    if (!keep_every_frame_) {
      v1::AvatarFrame*& waiting = by_avatar_[frame.avatar()];
      if (waiting != nullptr) {
        *waiting = std::move(frame);
        return true;
      }
      waiting = &frames_.emplace_back(std::move(frame));
    } else {
      frames_.push_back(std::move(frame));
    }
    return false;
  }

  void Remove(const std::string& avatar) {
    by_avatar_.clear();
    for (v1::AvatarFrame& frame : std::exchange(frames_, {})) {
      if (frame.avatar() != avatar) Push(std::move(frame));
    }
  }

  v1::PublishTrackingRequest TakeBatch() {
    constexpr int kMaxFrames = 256;  // Well within the daemon's limits on a batch.
    v1::PublishTrackingRequest batch;
    while (!frames_.empty() && batch.frames_size() < kMaxFrames) {
      by_avatar_.erase(frames_.front().avatar());
      *batch.add_frames() = std::move(frames_.front());
      frames_.pop_front();
    }
    return batch;
  }

 private:
  bool keep_every_frame_;
  std::deque<v1::AvatarFrame> frames_;
  std::unordered_map<std::string, v1::AvatarFrame*> by_avatar_;
};

}  // namespace sinew

#endif  // SINEW_CLIENT_LIBRARY_FRAME_QUEUE_H_
