#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <iostream>

#include "apps/cli/state_flags.h"
#include "apps/cli/table.h"
#include "apps/cli/verb.h"
#include "base/status_macros.h"
#include "client/daemon_flags/daemon_flags.h"
#include "formats/recording/recording.h"
#include "sinew/convert_equipment.h"

namespace sinew {
namespace {

class AvatarAddVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("NAME", &avatar_, "The avatar's name in its room").Required();
    flags.Add("--rig", &rig_, "What `sinew rig add` printed").Required().ValueName("ID");
    state_.Declare(flags);
    flags.Add("--temporary", &temporary_,
              "Never store it, and delete it when its publisher leaves");
  }

  absl::Status RunWith(const Client& client) override {
    ASSIGN_OR_RETURN(v1::Avatar state, state_.Read());
    state.set_temporary(temporary_);
    return client.CreateAvatar(avatar_, rig_, std::move(state)).status();
  }

  std::string avatar_;
  std::string rig_;
  StateFlags state_;
  bool temporary_ = false;
};

class AvatarListVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("--all-rooms", &all_rooms_, "Not only those of one room");
    flags.Add("--json", &json_, "One JSON object a line");
  }

  absl::Status RunWith(const Client& client) override {
    ASSIGN_OR_RETURN(const auto avatars,
                     all_rooms_ ? client.ListAvatarsOfAllRooms() : client.ListAvatars());
    std::vector<TableRow> rows = {{"NAME", "ROOM", "RIG", "REVISION", "OWNER", "ITEMS"}};
    for (const v1::Avatar& avatar : avatars) {
      if (json_) std::cout << ToJson(avatar) << '\n';
      const AvatarPath path = ParseAvatarName(avatar.name()).value_or(AvatarPath());
      const auto append_id = [](std::string* text, const v1::EquippedItem& equipped) {
        text->append(IdOf(equipped.item().name()));
      };
      rows.push_back({path.avatar, path.room, IdOf(avatar.rig()), absl::StrCat(avatar.revision()),
                      avatar.owner(), absl::StrJoin(avatar.equipment().items(), ", ", append_id)});
    }
    if (!json_) std::cout << FormatTable(rows);
    return absl::OkStatus();
  }

  bool all_rooms_ = false;
  bool json_ = false;
};

class AvatarGetVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override { flags.Add("NAME", &avatar_, "The avatar").Required(); }

  absl::Status RunWith(const Client& client) override {
    const auto avatar = client.GetAvatar(avatar_);
    if (avatar.ok()) std::cout << ToPrettyJson(*avatar) << '\n';
    return avatar.status();
  }

  std::string avatar_;
};

// Whether the daemon's avatar has the declared state, but for what the daemon fills in.
bool Holds(const v1::Avatar& avatar, v1::Avatar declared) {
  declared.set_name(avatar.name());
  declared.set_uid(avatar.uid());
  declared.set_revision(avatar.revision());
  declared.set_temporary(avatar.temporary());
  if (declared.owner().empty()) declared.set_owner(avatar.owner());
  if (IdOf(declared.rig()) == IdOf(avatar.rig())) declared.set_rig(avatar.rig());
  const auto& held = avatar.equipment().items();
  for (int i = 0; i < std::min(held.size(), declared.equipment().items_size()); ++i) {
    v1::Item& item = *declared.mutable_equipment()->mutable_items(i)->mutable_item();
    if (NeedsDefinition(item) && IdOf(item.name()) == IdOf(held[i].item().name())) {
      item = held[i].item();
    }
  }
  return google::protobuf::util::MessageDifferencer::Equals(avatar, declared);
}

class AvatarDeclareVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("FILE", &path_, "What `sinew avatar get` printed (- for standard input)").Required();
  }

  absl::Status RunWith(const Client& client) override {
    v1::Avatar state;
    RETURN_IF_FAILED(ReadJsonFile(path_, state));
    ASSIGN_OR_RETURN(const v1::Avatar winner, client.DeclareAvatar(state));
    if (Holds(winner, state)) return absl::OkStatus();
    return absl::AbortedError(
        absl::StrCat("nothing changed: ", winner.name(), " is at revision ", winner.revision(),
                     ", and the file at ", state.revision(),
                     ". To replace it, set the file's `revision` to ", winner.revision() + 1));
  }

  std::string path_;
};

class AvatarRemoveVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override { flags.Add("NAME", &avatar_, "The avatar").Required(); }
  absl::Status RunWith(const Client& client) override { return client.DeleteAvatar(avatar_); }

  std::string avatar_;
};

const Registered<AvatarAddVerb> kAvatarAdd("avatar add", "Create an avatar that wears a rig",
                                           "sinew avatar add me --rig \"$(sinew rig add me.vrm)\"");
const Registered<AvatarListVerb> kAvatarList("avatar list", "List avatars",
                                             "sinew avatar list --all-rooms");
const Registered<AvatarGetVerb> kAvatarGet("avatar get", "Print an avatar's whole state, as JSON",
                                           "sinew avatar get me > me.json");
const Registered<AvatarDeclareVerb> kAvatarDeclare(
    "avatar declare", "Give a room an avatar's whole state; the higher revision wins",
    "sinew avatar get me | sinew avatar declare - --room arena");
const Registered<AvatarRemoveVerb> kAvatarRemove("avatar remove",
                                                 "Delete an avatar, and end its streams",
                                                 "sinew avatar remove me");

}  // namespace
}  // namespace sinew
