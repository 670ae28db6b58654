#include "apps/viewer/room_scope.h"

#include <algorithm>
#include <vector>

#include "base/status_macros.h"
#include "sinew/names.h"

namespace sinew::viewer {

absl::Status RoomScope::CheckAvatar(const std::string& avatar) const {
  if (avatar.find('/') == std::string::npos || avatar.starts_with(AvatarName(client_.room(), ""))) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError("this viewer serves only the room '" + client_.room() + "'");
}

absl::Status RoomScope::CheckRig(const std::string& rig) {
  if (const std::scoped_lock lock(mutex_); registered_rigs_.contains(rig)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<v1::Avatar> avatars, client_.ListAvatars());
  if (std::ranges::find(avatars, rig, &v1::Avatar::rig) != avatars.end()) return absl::OkStatus();
  return absl::NotFoundError("nobody in this room wears the rig " + rig);
}

void RoomScope::AddRegisteredRig(const std::string& rig) {
  const std::scoped_lock lock(mutex_);
  registered_rigs_.insert(rig);
}

}  // namespace sinew::viewer
