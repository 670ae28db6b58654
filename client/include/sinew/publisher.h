#ifndef SINEW_PUBLISHER_H_
#define SINEW_PUBLISHER_H_

#include <absl/status/status.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "sinew/v1/stream.pb.h"

namespace sinew {

struct PublisherOptions {
  // Outlast a daemon that is late or restarts, and an avatar that does not exist yet. For that, the
  // publisher keeps its avatars' state and, where it may download them, their models.
  bool reconnect = true;
  // Queue frames while the daemon is slow, as for a recording. Otherwise the newest wins.
  bool keep_every_frame = false;
};

struct PublisherState {
  bool connected = false;  // The daemon has answered on the present stream.
  // It was closed, or will not reconnect: its avatars were taken over or deleted, or it was
  // refused.
  bool ended = false;
  absl::Status error;  // Why it is not connected, or why it last lost an avatar.
  std::uint64_t sent_frames = 0;
  std::uint64_t skipped_frames = 0;   // Replaced by a newer frame before they could be sent.
  std::uint64_t accepted_frames = 0;  // As the daemon last reported.
  std::uint64_t rejected_frames = 0;  // Likewise.
  std::string last_rejection;
};

// A stream of tracking for any number of avatars of one room. Any thread may use it.
class Publisher {
 public:
  // Drops what is unsent, and ends the stream, waiting at most 0.2 s for the daemon to hear of it.
  virtual ~Publisher() = default;

  // These never block. Frames given together travel together. An avatar is an id or a name. An
  // entry with only an overlay is sent again after a reconnection.
  virtual void Send(std::string_view avatar, const v1::TrackingFrame& frame) = 0;
  virtual void Send(v1::PublishTrackingRequest batch) = 0;

  virtual PublisherState state() const = 0;

  // Sends what is left, and waits for the daemon to have solved it. Returns why not.
  virtual absl::Status Close() = 0;
};

}  // namespace sinew

#endif  // SINEW_PUBLISHER_H_
