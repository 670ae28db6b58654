#ifndef SINEW_XR_BRIDGE_BRIDGE_AVATAR_LINK_H_
#define SINEW_XR_BRIDGE_BRIDGE_AVATAR_LINK_H_

#include <absl/status/status.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "sinew/client.h"

namespace sinew::xr {

struct ModelFile {
  std::string name;
  std::string bytes;
};

// Streams frames to one avatar, and first registers its rig and creates it where they are missing.
// It waits for a daemon that is late or restarts, on threads of its own.
class AvatarLink {
 public:
  AvatarLink(Client client, std::string avatar, std::optional<ModelFile> model);

  // Never blocks. Frames are dropped while there is no connection.
  void Send(const v1::TrackingFrame& frame);
  // Lets the daemon solve what was sent. Returns why not, such as there being no connection.
  absl::Status Close();

  // A fault that waiting will not cure.
  absl::Status failure() const;
  // For the status line.
  std::string Describe() const;

 private:
  void Connect(const std::stop_token& stop);
  absl::Status EnsureAvatar() const;

  Client client_;
  std::string avatar_;
  std::optional<ModelFile> model_;
  mutable std::mutex mutex_;
  absl::Status waiting_for_ = absl::UnavailableError("no daemon answers yet");
  absl::Status failure_;
  std::unique_ptr<Publisher> publisher_;
  std::jthread connecting_;
};

}  // namespace sinew::xr

#endif  // SINEW_XR_BRIDGE_BRIDGE_AVATAR_LINK_H_
