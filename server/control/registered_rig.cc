#include "server/control/registered_rig.h"

#include <algorithm>
#include <utility>

namespace sinew::server {

absl::Status CheckSharing(const v1::RigSharing& sharing) {
  if (!v1::Audience_IsValid(sharing.wear()) || !v1::Audience_IsValid(sharing.download())) {
    return absl::InvalidArgumentError("sharing: an audience is unknown");
  }
  if (sharing.wear() == v1::AUDIENCE_ROOM) {
    return absl::InvalidArgumentError("sharing.wear is for the owner or everyone, not for a room");
  }
  return absl::OkStatus();
}

v1::Rig RegisteredRig::Record(const std::string& user) const {
  const Registration& registration = registrations.at(user);
  v1::Rig record = summary;
  record.set_owner(user);
  record.set_display_name(registration.display_name);
  *record.mutable_sharing() = registration.sharing;
  return record;
}

void RegisteredRig::Add(v1::Rig record) {
  registrations[record.owner()] = {record.display_name(), record.sharing()};
  if (summary.has_licence()) return;
  record.clear_owner();
  record.clear_display_name();
  record.clear_sharing();
  summary = std::move(record);
}

v1::Rig RegisteredRig::ViewOf(const Caller& caller) const {
  const std::vector<std::string> users = UsersRuledBy(caller);
  if (users.empty()) return summary;
  v1::Rig view = Record(users.front());
  *view.mutable_sharing() = SharingOf(registrations.at(users.front()));
  return view;
}

std::vector<std::string> RegisteredRig::UsersRuledBy(const Caller& caller) const {
  if (registrations.contains(caller.user())) return {caller.user()};
  std::vector<std::string> users;
  if (!caller.RulesEveryRoom()) return users;
  for (const auto& [user, registration] : registrations) users.push_back(user);
  return users;
}

bool RegisteredRig::IsListedFor(const Caller& caller, const Wearers& nearby) const {
  return IsOwnedBy(caller) || nearby.contains(summary.name());
}

bool RegisteredRig::MayWear(const Caller& caller) const {
  return IsOwnedBy(caller) || std::ranges::any_of(registrations, [&](const auto& each) {
           return SharingOf(each.second).wear() == v1::AUDIENCE_EVERYONE;
         });
}

bool RegisteredRig::MayDownload(const Caller& caller, const Wearers& nearby) const {
  const auto worn = nearby.find(summary.name());
  const auto consents = [&](const auto& each) {
    const v1::Audience audience = SharingOf(each.second).download();
    if (audience != v1::AUDIENCE_ROOM) return audience == v1::AUDIENCE_EVERYONE;
    // Where someone wears their own registration, another user's choice does not speak for them.
    return worn != nearby.end() && std::ranges::any_of(worn->second, [&](const std::string& user) {
             return user == each.first || !registrations.contains(user);
           });
  };
  return IsOwnedBy(caller) || std::ranges::any_of(registrations, consents);
}

bool RegisteredRig::IsLicenceUnread() const {
  return !summary.has_licence() && (summary.format() == "vrm0" || summary.format() == "vrm1");
}

bool RegisteredRig::IsOwnedBy(const Caller& caller) const {
  return caller.RulesEveryRoom() || registrations.contains(caller.user());
}

v1::RigSharing RegisteredRig::SharingOf(const Registration& registration) const {
  const v1::Licence& licence = summary.licence();
  const bool is_licensed = summary.has_licence() || IsLicenceUnread();
  v1::RigSharing sharing;
  sharing.set_wear(licence.everyone_may_wear() ? v1::AUDIENCE_EVERYONE : v1::AUDIENCE_OWNER);
  sharing.set_download(is_licensed && !licence.may_redistribute() ? v1::AUDIENCE_OWNER
                                                                  : v1::AUDIENCE_ROOM);
  sharing.MergeFrom(registration.sharing);
  return sharing;
}

}  // namespace sinew::server
