#include <absl/strings/str_format.h>

#include <algorithm>
#include <iostream>

#include "apps/cli/item_words.h"
#include "apps/cli/table.h"
#include "apps/cli/verb.h"
#include "base/status_macros.h"
#include "client/daemon_flags/daemon_flags.h"
#include "formats/recording/json.h"
#include "sinew/convert_geometry.h"

namespace sinew {
namespace {

template <typename Message>
using Entries = google::protobuf::RepeatedPtrField<Message>;

const std::string& KeyOf(const v1::BodyCapsule& capsule) { return capsule.part(); }
const std::string& KeyOf(const v1::Socket& socket) { return socket.name(); }

template <typename List>
auto FindEntry(List& entries, const std::string& key) {
  return std::find_if(entries.begin(), entries.end(),
                      [&](const auto& entry) { return KeyOf(entry) == key; });
}

// The avatar's own entry, which starts as the rig's if it has none.
template <typename Message>
Message& OwnEntry(Entries<Message>& own, const Entries<Message>& of_rig, const std::string& key) {
  if (const auto found = FindEntry(own, key); found != own.end()) return *found;
  const auto measured = FindEntry(of_rig, key);
  return *own.Add() = measured == of_rig.end() ? Message() : *measured;
}

std::string VectorText(const Vec3& v, int digits = 3) {
  return absl::StrFormat("%.*f,%.*f,%.*f", digits, v.x, digits, v.y, digits, v.z);
}

TableRow RowOf(const v1::BodyCapsule& part) {
  const Capsule capsule = FromProto(part.capsule());
  return {part.part(), VectorText(capsule.start), VectorText(capsule.end),
          absl::StrFormat("%.3f", capsule.radius)};
}

TableRow RowOf(const v1::Socket& socket) {
  const Transform place = FromProto(socket.bone_from_socket());
  return {socket.name(), socket.bone(), VectorText(place.position),
          VectorText(glm::degrees(glm::eulerAngles(place.orientation)), 1)};
}

template <typename Message>
void PrintEntries(Entries<Message> all, const Entries<Message>& own, TableRow heading, bool json) {
  for (const Message& entry : own) OwnEntry(all, {}, KeyOf(entry)) = entry;
  heading.emplace_back("FROM");
  std::vector<TableRow> rows = {std::move(heading)};
  for (const Message& entry : all) {
    if (json) std::cout << ToJson(entry) << '\n';
    rows.emplace_back(RowOf(entry))
        .emplace_back(FindEntry(own, KeyOf(entry)) == own.end() ? "rig" : "avatar");
  }
  if (!json) std::cout << FormatTable(rows);
}

template <typename Message>
absl::Status EraseEntry(Entries<Message>& own, const std::string& kind, const std::string& key) {
  const auto found = FindEntry(own, key);
  if (found == own.end())
    return absl::NotFoundError("the avatar has no " + kind + " of its own named " + key);
  own.erase(found);
  return absl::OkStatus();
}

// Leaves `message` alone if the flag was not given.
absl::Status ReadVectorFlag(const char* flag, const std::optional<std::string>& text,
                            v1::Vector3& message) {
  if (!text) return absl::OkStatus();
  const absl::StatusOr<Vec3> vector = ParseVector(flag, *text);
  if (vector.ok()) ToProto(*vector, message);
  return vector.status();
}

// A verb that reads or changes an avatar's capsules and sockets.
class ShapeCommand : public DaemonCommand {
  virtual void DeclareRest(Flags& flags) = 0;
  virtual absl::Status Use(const v1::Rig& rig, v1::Equipment& equipment) = 0;

  void DeclareOwn(Flags& flags) final {
    flags.Add("NAME", &avatar_, "The avatar").Required();
    DeclareRest(flags);
  }

  absl::Status RunWith(const Client& client) final {
    ASSIGN_OR_RETURN(v1::Avatar avatar, client.GetAvatar(avatar_));
    ASSIGN_OR_RETURN(const v1::Rig rig, client.GetRig(avatar.rig()));
    const std::string before = avatar.equipment().SerializeAsString();
    absl::Status status = Use(rig, *avatar.mutable_equipment());
    if (!status.ok() || avatar.equipment().SerializeAsString() == before) return status;
    // The revision goes with it, so that another's change is not overwritten.
    return client.UpdateAvatar(avatar_, std::move(avatar), {"equipment"}).status();
  }

  std::string avatar_;
};

class CapsuleListVerb : public ShapeCommand {
  void DeclareRest(Flags& flags) override { flags.Add("--json", &json_, "One JSON object a line"); }

  absl::Status Use(const v1::Rig& rig, v1::Equipment& equipment) override {
    PrintEntries(rig.capsules(), equipment.capsules(), {"PART", "START", "END", "RADIUS"}, json_);
    return absl::OkStatus();
  }

  bool json_ = false;
};

class CapsuleSetVerb : public ShapeCommand {
  void DeclareRest(Flags& flags) override {
    flags.Add("PART", &part_, "Such as chest or thigh_l").Required();
    flags.Add("--start", &start_, "In the T-pose, in the rig's metres").ValueName("X,Y,Z");
    flags.Add("--end", &end_, "Likewise").ValueName("X,Y,Z");
    flags.Add("--radius", &radius_, "0 leaves the part out of avoidance").ValueName("METRES");
  }

  absl::Status Use(const v1::Rig& rig, v1::Equipment& equipment) override {
    if (!start_ && !end_ && !radius_) return UsageError("give --start, --end or --radius");
    v1::BodyCapsule& entry = OwnEntry(*equipment.mutable_capsules(), rig.capsules(), part_);
    entry.set_part(part_);
    v1::Capsule& capsule = *entry.mutable_capsule();
    if (radius_) capsule.set_radius(static_cast<float>(*radius_));
    absl::Status status = ReadVectorFlag("--start", start_, *capsule.mutable_start());
    status.Update(ReadVectorFlag("--end", end_, *capsule.mutable_end()));
    return status;
  }

  std::string part_;
  std::optional<std::string> start_;
  std::optional<std::string> end_;
  std::optional<double> radius_;
};

class CapsuleResetVerb : public ShapeCommand {
  void DeclareRest(Flags& flags) override { flags.Add("PART", &part_, "Such as chest").Required(); }

  absl::Status Use(const v1::Rig& /*rig*/, v1::Equipment& equipment) override {
    return EraseEntry(*equipment.mutable_capsules(), "capsule", part_);
  }

  std::string part_;
};

class SocketListVerb : public ShapeCommand {
  void DeclareRest(Flags& flags) override { flags.Add("--json", &json_, "One JSON object a line"); }

  absl::Status Use(const v1::Rig& rig, v1::Equipment& equipment) override {
    PrintEntries(rig.sockets(), equipment.sockets(), {"SLOT", "BONE", "POSITION", "ANGLES"}, json_);
    return absl::OkStatus();
  }

  bool json_ = false;
};

class SocketSetVerb : public ShapeCommand {
  void DeclareRest(Flags& flags) override {
    flags.Add("SLOT", &slot_, "A standard slot to adjust, or a new name").Required();
    flags.Add("--bone", &bone_, "The canonical bone that carries it").ValueName("BONE");
    flags.Add("--position", &position_, "From the bone's joint in the T-pose, in the rig's metres")
        .ValueName("X,Y,Z");
    flags.Add("--angles", &angles_, "Degrees about X, then Y, then Z").ValueName("X,Y,Z");
  }

  absl::Status Use(const v1::Rig& rig, v1::Equipment& equipment) override {
    if (!bone_ && !position_ && !angles_) return UsageError("give --bone, --position or --angles");
    v1::Socket& socket = OwnEntry(*equipment.mutable_sockets(), rig.sockets(), slot_);
    socket.set_name(slot_);
    if (bone_) socket.set_bone(*bone_);
    if (socket.bone().empty()) return UsageError("a new socket needs --bone");
    v1::Transform& place = *socket.mutable_bone_from_socket();
    if (angles_) {
      ASSIGN_OR_RETURN(const Vec3 angles, ParseVector("--angles", *angles_));
      ToProto(Quat(glm::radians(angles)), *place.mutable_orientation());
    }
    return ReadVectorFlag("--position", position_, *place.mutable_position());
  }

  std::string slot_;
  std::optional<std::string> bone_;
  std::optional<std::string> position_;
  std::optional<std::string> angles_;
};

class SocketResetVerb : public ShapeCommand {
  void DeclareRest(Flags& flags) override { flags.Add("SLOT", &slot_, "Its name").Required(); }

  absl::Status Use(const v1::Rig& /*rig*/, v1::Equipment& equipment) override {
    return EraseEntry(*equipment.mutable_sockets(), "socket", slot_);
  }

  std::string slot_;
};

const Registered<CapsuleListVerb> kCapsuleList(
    "capsule list", "List the capsules of an avatar's body, in its T-pose",
    "sinew capsule list me");
const Registered<CapsuleSetVerb> kCapsuleSet("capsule set",
                                             "Override one capsule of an avatar's body",
                                             "sinew capsule set me chest --radius 0.14");
const Registered<CapsuleResetVerb> kCapsuleReset(
    "capsule reset", "Go back to the capsule that was fitted to the rig",
    "sinew capsule reset me chest");
const Registered<SocketListVerb> kSocketList("socket list", "List an avatar's sockets",
                                             "sinew socket list me");
const Registered<SocketSetVerb> kSocketSet(
    "socket set", "Add a socket to an avatar, or adjust one",
    "sinew socket set me boot --bone lower_leg_r --position 0.07,-0.2,0 --angles 180,90,0");
const Registered<SocketResetVerb> kSocketReset("socket reset",
                                               "Remove an added socket, or go back to the rig's",
                                               "sinew socket reset me boot");

}  // namespace
}  // namespace sinew
