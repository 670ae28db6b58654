#include "server/control/deletions.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <initializer_list>
#include <sstream>
#include <string_view>

#include "base/status_macros.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

// A headset left asleep over a holiday still finds its avatar deleted.
constexpr absl::Duration kRememberedFor = absl::Hours(30 * 24);
constexpr std::size_t kMaxDeletions = 8192;  // Twice the default limit on avatars.
constexpr std::size_t kHashDigits = 32;

std::string HashOf(std::initializer_list<std::string> parts) {
  return Sha256Hex(absl::StrJoin(parts, "\n")).substr(0, kHashDigits);
}

std::int64_t NowUs() { return absl::ToUnixMicros(absl::Now()); }
std::int64_t OldestKeptUs() { return absl::ToUnixMicros(absl::Now() - kRememberedFor); }

}  // namespace

absl::Status Deletions::Load() {
  ASSIGN_OR_RETURN(const std::vector<std::string> records, store_.ReadRecords(Table::kDeletions));
  const std::scoped_lock lock(mutex_);
  for (const std::string& record : records) {
    std::string key;
    Deletion deletion;
    if (!(std::istringstream(record) >> key >> deletion.time_us >> deletion.user_hash)) {
      return store_.Damaged("the record of a deletion does not parse");
    }
    deletions_[key] = deletion;
  }
  return absl::OkStatus();
}

absl::Status Deletions::AddAvatar(const Caller& caller, const std::string& name,
                                  const std::string& uid, const std::vector<StoreChange>& removal) {
  return Add(HashOf({"avatar", name, uid}), caller.user(), removal);
}

bool Deletions::HasAvatar(const std::string& name, const std::string& uid) {
  return Has(HashOf({"avatar", name, uid}));
}

void Deletions::AddAbandoned(const std::string& owner, const std::string& name,
                             const std::string& uid) {
  const std::scoped_lock lock(mutex_);
  MakeSpace();
  deletions_[HashOf({"abandoned", name, uid})] = {NowUs(), HashOf({owner}), false};
}

bool Deletions::HasAbandoned(const std::string& name, const std::string& uid) {
  return Has(HashOf({"abandoned", name, uid}));
}

void Deletions::AddRig(const Caller& caller, const std::string& name) {
  Add(HashOf({"rig", name, caller.RulesEveryRoom() ? "" : caller.user()}), caller.user(), {})
      .IgnoreError();
}

bool Deletions::HasRig(const Caller& caller, const std::string& name) {
  return Has(HashOf({"rig", name, ""})) || Has(HashOf({"rig", name, caller.user()}));
}

absl::Status Deletions::Add(const std::string& key, const std::string& user,
                            const std::vector<StoreChange>& removal) {
  const std::scoped_lock lock(mutex_);
  MakeSpace();
  Deletion deletion{NowUs(), HashOf({user})};
  std::vector<StoreChange> changes = dropped_;
  changes.insert(changes.end(), removal.begin(), removal.end());
  changes.push_back(
      {Table::kDeletions, key, absl::StrCat(key, " ", deletion.time_us, " ", deletion.user_hash)});
  if (store_.Apply(changes).ok()) {
    dropped_.clear();
  } else {
    // A full disk must not stand in the way of deleting.
    if (!removal.empty()) RETURN_IF_FAILED(store_.Apply(removal));
    deletion.is_stored = false;
  }
  deletions_[key] = deletion;
  return absl::OkStatus();
}

bool Deletions::Has(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = deletions_.find(key);
  return found != deletions_.end() && found->second.time_us >= OldestKeptUs();
}

void Deletions::MakeSpace() {
  const auto drop = [&](auto entry) {
    if (entry->second.is_stored) dropped_.push_back({Table::kDeletions, entry->first, {}});
    return deletions_.erase(entry);
  };
  const std::int64_t oldest_kept_us = OldestKeptUs();
  for (auto entry = deletions_.begin(); entry != deletions_.end();) {
    entry = entry->second.time_us < oldest_kept_us ? drop(entry) : std::next(entry);
  }
  if (deletions_.size() < kMaxDeletions) return;
  // Whoever has deleted most loses their oldest, so that nobody crowds out another's.
  std::map<std::string_view, int> counts;
  for (const auto& [key, deletion] : deletions_) ++counts[deletion.user_hash];
  drop(std::ranges::min_element(deletions_, {}, [&](const auto& entry) {
    return std::pair(-counts[entry.second.user_hash], entry.second.time_us);
  }));
}

}  // namespace sinew::server
