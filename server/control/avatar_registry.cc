#include "server/control/avatar_registry.h"

#include <google/protobuf/util/field_mask_util.h>

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "server/common/log.h"
#include "server/control/pages.h"
#include "server/streams/room.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

using google::protobuf::util::FieldMaskUtil;

constexpr std::uint64_t kMaxRevision = std::uint64_t{1} << 62U;

// Returns the room's id.
absl::StatusOr<std::string> CheckAvatarName(const Caller& caller, const std::string& name) {
  ASSIGN_OR_RETURN(const AvatarPath path, ParseAvatarName(name));
  RETURN_IF_FAILED(CheckId("avatar", path.avatar));
  RETURN_IF_FAILED(caller.CheckRoom(path.room));
  return path.room;
}

bool IsFixed(const std::string& path) {
  return path == "name" || path == "revision" || path == "temporary";
}

absl::StatusOr<google::protobuf::FieldMask> MaskOf(const v1::UpdateAvatarRequest& request) {
  google::protobuf::FieldMask mask = request.update_mask();
  if (mask.paths().empty()) {
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    v1::Avatar::GetReflection()->ListFields(request.avatar(), &fields);
    for (const auto* field : fields) {
      if (!IsFixed(field->name())) mask.add_paths(field->name());
    }
  }
  for (const std::string& path : mask.paths()) {
    if (IsFixed(path) || !FieldMaskUtil::IsValidPath<v1::Avatar>(path)) {
      return absl::InvalidArgumentError("update_mask: '" + path + "' is no field that can change");
    }
  }
  return mask;
}

bool SharesLayout(const v1::Avatar& a, const v1::Avatar& b) {
  return a.rig() == b.rig() &&
         a.equipment().SerializeAsString() == b.equipment().SerializeAsString();
}

// A game may set these many times a second.
bool DiffersOnlyInGameState(v1::Avatar a, v1::Avatar b) {
  for (v1::Avatar* avatar : {&a, &b}) {
    avatar->clear_revision();
    avatar->clear_origin();
    avatar->clear_game();
  }
  return a.SerializeAsString() == b.SerializeAsString();
}

}  // namespace

absl::Status AvatarRegistry::Load() {
  ASSIGN_OR_RETURN(const std::vector<v1::Avatar> stored,
                   store_.ReadAll<v1::Avatar>(Table::kAvatars));
  const std::scoped_lock lock(mutex_);
  for (const v1::Avatar& avatar : stored) {
    const absl::StatusOr<AvatarPath> path = ParseAvatarName(avatar.name());
    if (!path.ok()) return store_.Damaged(std::string(path.status().message()));
    const absl::Status status = Install(avatar, std::nullopt);
    if (absl::IsDataLoss(status)) return status;
    if (status.ok()) continue;
    LogWarning(avatar.name() +
               " will not move until it is updated: " + std::string(status.message()));
    entries_[avatar.name()] = {std::make_shared<const v1::Avatar>(avatar), nullptr, path->room,
                               rooms_.Open(path->room)};
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Avatar> AvatarRegistry::Create(const Caller& caller,
                                                  const v1::CreateAvatarRequest& request) {
  ASSIGN_OR_RETURN(const std::string room, ParseRoomName(request.parent()));
  v1::Avatar avatar = request.avatar();
  avatar.set_name(AvatarName(room, request.avatar_id()));
  avatar.set_revision(1);
  RETURN_IF_FAILED(CheckAvatarName(caller, avatar.name()));
  // Measuring a rig takes long, so it comes before the lock.
  const absl::StatusOr<RigCatalog::Worn> rig = rigs_.Wear(avatar.rig());
  RETURN_IF_FAILED(rig);
  const std::scoped_lock lock(mutex_);
  if (entries_.contains(avatar.name())) {
    return absl::AlreadyExistsError(avatar.name() + " already exists");
  }
  return Commit(caller, std::move(avatar));
}

absl::StatusOr<v1::Avatar> AvatarRegistry::Declare(const Caller& caller, const v1::Avatar& avatar) {
  RETURN_IF_FAILED(CheckAvatarName(caller, avatar.name()));
  if (avatar.revision() > kMaxRevision) return absl::InvalidArgumentError("revision is past 2^62");
  const absl::StatusOr<RigCatalog::Worn> rig = rigs_.Wear(avatar.rig());
  const std::scoped_lock lock(mutex_);
  v1::Avatar declared = avatar;
  declared.set_revision(std::max<std::uint64_t>(avatar.revision(), 1));
  if (const auto known = entries_.find(avatar.name()); known != entries_.end()) {
    const v1::Avatar& current = *known->second.record;
    RETURN_IF_FAILED(caller.CheckOwner(current.name(), current.owner()));
    if (current.revision() >= declared.revision()) return current;
    declared.set_temporary(current.temporary());
  }
  RETURN_IF_FAILED(rig);
  return Commit(caller, std::move(declared));
}

absl::StatusOr<v1::Avatar> AvatarRegistry::Update(const Caller& caller,
                                                  const v1::UpdateAvatarRequest& request) {
  const v1::Avatar& wanted = request.avatar();
  ASSIGN_OR_RETURN(const google::protobuf::FieldMask mask, MaskOf(request));
  if (!wanted.rig().empty()) rigs_.Wear(wanted.rig()).IgnoreError();
  return Change(caller, wanted.name(), [&](v1::Avatar& avatar) {
    if (wanted.revision() != 0 && wanted.revision() != avatar.revision()) {
      return absl::AbortedError(avatar.name() + " has changed: it is at revision " +
                                std::to_string(avatar.revision()));
    }
    FieldMaskUtil::MergeOptions options;
    options.set_replace_message_fields(true);
    options.set_replace_repeated_fields(true);
    FieldMaskUtil::MergeMessageTo(wanted, mask, options, &avatar);
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::Avatar> AvatarRegistry::Change(const Caller& caller, const std::string& name,
                                                  const Edit& edit) {
  const std::scoped_lock lock(mutex_);
  ASSIGN_OR_RETURN(const Entry* entry, FindOwn(caller, name));
  v1::Avatar avatar = *entry->record;
  RETURN_IF_FAILED(edit(avatar));
  avatar.set_revision(avatar.revision() + 1);
  return Commit(caller, std::move(avatar));
}

absl::StatusOr<v1::Avatar> AvatarRegistry::Get(const Caller& caller, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  ASSIGN_OR_RETURN(const Entry* entry, Find(caller, name));
  return *entry->record;
}

absl::StatusOr<v1::ListAvatarsResponse> AvatarRegistry::List(
    const Caller& caller, const v1::ListAvatarsRequest& request) {
  ASSIGN_OR_RETURN(const std::string room, ParseRoomName(request.parent()));
  if (room != kEveryId) RETURN_IF_FAILED(caller.CheckRoom(room));
  const std::scoped_lock lock(mutex_);
  v1::ListAvatarsResponse response;
  RETURN_IF_FAILED(FillPage(entries_, request, response, [&](const Entry& entry) {
    const bool listed = room == kEveryId ? caller.MayEnter(entry.room_id) : room == entry.room_id;
    return listed ? (*response.add_avatars() = *entry.record).ByteSizeLong() : 0;
  }));
  return response;
}

absl::Status AvatarRegistry::Delete(const Caller& caller, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  ASSIGN_OR_RETURN(const Entry* entry, FindOwn(caller, name));
  if (!entry->record->temporary()) RETURN_IF_FAILED(store_.Remove(Table::kAvatars, name));
  Room::Access(*entry->room)->Remove(name);
  entries_.erase(name);
  LogInfo("deleted " + name);
  return absl::OkStatus();
}

void AvatarRegistry::Abandon(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(name);
  if (entry == entries_.end() || !entry->second.record->temporary()) return;
  {
    const Room::Access room(*entry->second.room);
    if (room->Find(name)->publisher()) return;
    room->Remove(name);
  }
  entries_.erase(entry);
  LogInfo("deleted " + name + ", which was temporary");
}

absl::StatusOr<std::shared_ptr<Room>> AvatarRegistry::RoomOf(const Caller& caller,
                                                             const std::string& name) {
  const std::scoped_lock lock(mutex_);
  ASSIGN_OR_RETURN(const Entry* entry, FindOwn(caller, name));
  return entry->room;
}

std::set<std::string> AvatarRegistry::RigsWornInRoomsOf(const Caller& caller) {
  const std::scoped_lock lock(mutex_);
  std::set<std::string> rigs;
  for (const auto& [name, entry] : entries_) {
    if (caller.MayEnter(entry.room_id)) rigs.insert(entry.record->rig());
  }
  return rigs;
}

absl::StatusOr<AvatarRegistry::Entry*> AvatarRegistry::Find(const Caller& caller,
                                                            const std::string& name) {
  RETURN_IF_FAILED(CheckAvatarName(caller, name));
  const auto found = entries_.find(name);
  if (found == entries_.end()) return absl::NotFoundError("there is no avatar " + name);
  return &found->second;
}

absl::StatusOr<AvatarRegistry::Entry*> AvatarRegistry::FindOwn(const Caller& caller,
                                                               const std::string& name) {
  absl::StatusOr<Entry*> entry = Find(caller, name);
  if (entry.ok()) RETURN_IF_FAILED(caller.CheckOwner(name, (*entry)->record->owner()));
  return entry;
}

absl::Status AvatarRegistry::CheckSpace(const Caller& caller) const {
  if (std::ssize(entries_) >= limits_.avatars) {
    return PastLimit("avatars", limits_.avatars, "--max-avatars");
  }
  const auto is_own = [&](const auto& entry) {
    return entry.second.record->owner() == caller.user();
  };
  if (caller.is_guest() && std::ranges::count_if(entries_, is_own) >= limits_.guest_avatars) {
    return PastLimit("avatars for a guest", limits_.guest_avatars, "--max-guest-avatars");
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Avatar> AvatarRegistry::Commit(const Caller& caller, v1::Avatar avatar) {
  const auto known = entries_.find(avatar.name());
  const bool is_new = known == entries_.end();
  if (avatar.owner().empty()) {
    avatar.set_owner(is_new ? caller.user() : known->second.record->owner());
  }
  if (caller.is_guest() && avatar.owner() != caller.user()) {
    return absl::PermissionDeniedError("only an administrator names another owner");
  }
  if (is_new) RETURN_IF_FAILED(CheckSpace(caller));
  if (avatar.ByteSizeLong() > kMaxRecordBytes) {
    return PastLimit("bytes in an avatar's state", kMaxRecordBytes);
  }
  const bool is_fleeting = !is_new && DiffersOnlyInGameState(avatar, *known->second.record);
  RETURN_IF_FAILED(Install(avatar, is_fleeting ? Durability::kKill : Durability::kPowerCut));
  if (is_new) LogInfo("created " + avatar.name());
  return avatar;
}

absl::Status AvatarRegistry::Install(const v1::Avatar& avatar,
                                     std::optional<Durability> durability) {
  ASSIGN_OR_RETURN(RigCatalog::Worn rig, rigs_.Wear(avatar.rig()));
  AvatarChange change{std::make_shared<const v1::Avatar>(avatar),
                      std::make_unique<AvatarDriver>(rig->rig)};
  RETURN_IF_FAILED(change.driver->Configure(avatar));
  if (durability && !avatar.temporary()) {
    RETURN_IF_FAILED(
        store_.Put(Table::kAvatars, avatar.name(), avatar.SerializeAsString(), *durability));
  }
  Entry& entry = entries_[avatar.name()];
  if (!entry.room) {
    entry.room_id = ParseAvatarName(avatar.name())->room;
    entry.room = rooms_.Open(entry.room_id);
  }
  change.changes_layout = entry.record && !SharesLayout(*entry.record, avatar);
  if (entry.rig == rig) change.driver.reset();
  entry.record = change.record;
  entry.rig = std::move(rig);
  Room::Access(*entry.room)->Put(std::move(change));
  return absl::OkStatus();
}

}  // namespace sinew::server
