#ifndef SINEW_APPS_VIEWER_ROOM_SCOPE_H_
#define SINEW_APPS_VIEWER_ROOM_SCOPE_H_

#include <absl/status/status.h>

#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "sinew/client.h"

namespace sinew::viewer {

// What the page may reach, however much more the viewer's token allows. Any thread may use it.
class RoomScope {
 public:
  explicit RoomScope(Client client) : client_(std::move(client)) {}

  // An id, or the name of an avatar in the viewer's room.
  absl::Status CheckAvatar(const std::string& avatar) const;
  // The name of a rig that is worn in the room, or that the page itself registered.
  absl::Status CheckRig(const std::string& rig);
  void AddRegisteredRig(const std::string& rig);

 private:
  const Client client_;
  std::mutex mutex_;
  std::set<std::string> registered_rigs_;
};

}  // namespace sinew::viewer

#endif  // SINEW_APPS_VIEWER_ROOM_SCOPE_H_
