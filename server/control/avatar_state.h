#ifndef SINEW_SERVER_CONTROL_AVATAR_STATE_H_
#define SINEW_SERVER_CONTROL_AVATAR_STATE_H_

// The parts of an avatar's state: its identity, what is stored, and what others may see.

#include <absl/status/statusor.h>

#include <string>

#include "server/access/caller.h"
#include "sinew/v1/avatar.pb.h"

namespace sinew::server {

// Uids sort by the time of creation.
std::string NewUid();
// For an avatar that was stored without one: the same on every daemon, and before every new one.
std::string EarliestUid(const std::string& avatar_name);

// The fields that an update changes.
absl::StatusOr<google::protobuf::FieldMask> MaskOf(const v1::UpdateAvatarRequest& request);

bool SharesLayout(const v1::Avatar& a, const v1::Avatar& b);

v1::Avatar WithoutPerFrameState(v1::Avatar avatar);
// What to store of `avatar` in place of `stored`. Per-frame state that a store of format 1 holds
// stays there until it is changed.
v1::Avatar ToStore(const v1::Avatar& avatar, const v1::Avatar& stored);

// Body measurements are for the owner and administrators.
v1::Avatar SeenBy(const Caller& caller, v1::Avatar avatar);

}  // namespace sinew::server

#endif  // SINEW_SERVER_CONTROL_AVATAR_STATE_H_
