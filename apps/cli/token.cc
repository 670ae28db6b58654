#include "base/token/token.h"

#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <iostream>

#include "apps/cli/verb.h"
#include "base/status_macros.h"
#include "sinew/names.h"

namespace sinew {
namespace {

// A room's id may hold a comma, so reading one as a list could grant rooms that were not meant.
absl::StatusOr<std::string> ReadRoom(std::string room) {
  const std::string prefix = RoomName("");
  if (room.starts_with(prefix)) {
    room.erase(0, prefix.size());
  } else if (room.find(',') != std::string::npos) {
    return UsageError("give --room once for each room; for one room with a comma in its name, " +
                      RoomName(room));
  }
  RETURN_IF_FAILED(CheckId("room", room));
  return room;
}

class TokenVerb : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--key", &key_path_, "The daemon's secret, or the PEM private key for its public one")
        .Required()
        .ValueName("FILE");
    flags.Add("--user", &claims_.user, "Who holds the token").Required().ValueName("NAME");
    flags
        .Add("--room", &claims_.rooms,
             "A room to let them into, or * for all; repeatable (default: default)")
        .ValueName("ROOM");
    flags.Add("--scope", &scopes_, "What they may do (default: subscribe and publish)")
        .OneOf({ScopeName(Scope::kSubscribe), ScopeName(Scope::kPublish),
                ScopeName(Scope::kDownload), ScopeName(Scope::kAdminister)})
        .ValueName("SCOPE");
    flags.Add("--lifetime", &lifetime_, "Such as 90s, 30m or 720h").ValueName("TIME");
    flags.Add("--id", &claims_.id, "A name by which a deny list can refuse this token alone")
        .ValueName("ID");
  }

  absl::Status Run() override {
    absl::Duration lifetime;
    if (!absl::ParseDuration(lifetime_, &lifetime) || lifetime < absl::Seconds(1) ||
        lifetime > absl::Hours(1'000'000)) {
      return UsageError("--lifetime takes a time such as 90s, 30m or 720h");
    }
    claims_.expiry_s = absl::ToUnixSeconds(absl::Now() + lifetime);
    for (const std::string& scope : scopes_) claims_.scopes.insert(*ScopeFromName(scope));
    RETURN_IF_FAILED(CheckId("user", claims_.user));
    for (std::string& room : claims_.rooms) {
      ASSIGN_OR_RETURN(room, ReadRoom(room));
    }
    ASSIGN_OR_RETURN(const TokenKey key, TokenKey::Read(key_path_));
    const absl::StatusOr<std::string> token = SignToken(claims_, key);
    if (token.ok()) std::cout << *token << '\n';
    return token.status();
  }

 private:
  std::string key_path_;
  Claims claims_{.rooms = {"default"}};
  std::vector<std::string> scopes_ = {ScopeName(Scope::kSubscribe), ScopeName(Scope::kPublish)};
  std::string lifetime_ = "12h";
};

const Registered<TokenVerb> kToken(
    "token", "Sign a bearer token, with no daemon",
    "sinew token --key secret --user guest-1 --room lobby > guest.token\n"
    "sinew token --key secret --user admin --room '*' --scope administer --lifetime 1h");

}  // namespace
}  // namespace sinew
