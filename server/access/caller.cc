#include "server/access/caller.h"

#include <algorithm>

namespace sinew::server {

Caller Caller::Unrestricted() {
  return Caller({.rooms = {kEveryRoom}, .scopes = {Scope::kAdminister}});
}

bool Caller::MayEnter(const std::string& room) const {
  return std::ranges::any_of(claims_.rooms, [&](const std::string& granted) {
    return granted == room || granted == kEveryRoom;
  });
}

absl::Status Caller::CheckRoom(const std::string& room) const {
  if (MayEnter(room)) return absl::OkStatus();
  return absl::PermissionDeniedError("the token is not for the room '" + room + "'");
}

absl::Status Caller::CheckOwner(const std::string& avatar, const std::string& owner) const {
  if (!is_guest() || owner == user()) return absl::OkStatus();
  return absl::PermissionDeniedError(avatar + " has another owner");
}

}  // namespace sinew::server
