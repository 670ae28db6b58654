#ifndef SINEW_SERVER_CONTROL_REGISTERED_RIG_H_
#define SINEW_SERVER_CONTROL_REGISTERED_RIG_H_

#include <absl/status/status.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "server/access/caller.h"
#include "sinew/v1/rig.pb.h"

namespace sinew::server {

// For each rig's name, the owners of the avatars that wear it.
using Wearers = std::map<std::string, std::set<std::string>>;

absl::Status CheckSharing(const v1::RigSharing& sharing);

// A rig with everyone who has registered it, and what each of them consents to. `nearby` are the
// wearers in the caller's rooms.
struct RegisteredRig {
  struct Registration {
    std::string display_name;
    v1::RigSharing sharing;  // Only what the user chose; the rest follows the licence.
  };

  // To and from what is stored of one user's registration.
  v1::Rig Record(const std::string& user) const;
  void Add(v1::Rig record);

  // The summary, with no other guest's registration in it.
  v1::Rig ViewOf(const Caller& caller) const;
  // The caller's own registration. For an administrator of every room who has none, everyone's.
  std::vector<std::string> UsersRuledBy(const Caller& caller) const;

  bool IsListedFor(const Caller& caller, const Wearers& nearby) const;
  bool MayWear(const Caller& caller) const;
  bool MayDownload(const Caller& caller, const Wearers& nearby) const;
  // An old store did not keep it, so it is known only once the model has been read.
  bool IsLicenceUnread() const;

  v1::Rig summary;  // What all registrations share, without what is measured of the bones.
  std::map<std::string, Registration> registrations;  // By user.

 private:
  bool IsOwnedBy(const Caller& caller) const;
  v1::RigSharing SharingOf(const Registration& registration) const;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_CONTROL_REGISTERED_RIG_H_
