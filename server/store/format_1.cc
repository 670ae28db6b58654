#include "server/store/format_1.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/status_macros.h"
#include "sinew/names.h"
#include "sinew/v1/avatar.pb.h"
#include "sinew/v1/rig.pb.h"

namespace sinew::server {
namespace {

template <typename Message>
absl::StatusOr<std::vector<Message>> ReadFormat1Table(Database& database, Table table) {
  std::vector<Message> messages;
  absl::Status verdict;
  const auto read = [&](std::span<const std::string_view> row) {
    Message& message = messages.emplace_back();
    if (message.ParseFromString(std::string(row[1])) && message.name() == row[0]) return;
    verdict.Update(database.Damaged("the record '" + std::string(row[0]) + "' does not parse"));
  };
  RETURN_IF_FAILED(database.Run("SELECT name, record FROM " + TableName(table), {}, read));
  RETURN_IF_FAILED(verdict);
  return messages;
}

absl::Status CopyModelOut(Database& database, const v1::Rig& rig, ModelFiles& models) {
  const std::string& sha256 = rig.content_sha256();
  if (sha256.empty() || !std::ranges::all_of(sha256, absl::ascii_isxdigit)) {
    return database.Damaged(rig.name() + " has no hash");
  }
  std::string content;
  RETURN_IF_FAILED(database.Run("SELECT bytes FROM rig_parts WHERE rig = ? ORDER BY part",
                                {rig.name()},
                                [&](std::span<const std::string_view> row) { content += row[0]; }));
  // A damaged model is carried over too, but never in place of another rig's sound copy.
  if (models.Has(sha256) && Sha256Hex(content) != sha256) return absl::OkStatus();
  const std::unique_ptr<Spool> spool = models.NewSpool();
  RETURN_IF_FAILED(spool->Append(content));
  return models.Keep(*spool, sha256);
}

}  // namespace

absl::StatusOr<std::vector<StoreChange>> ReadFormat1(Database& database, ModelFiles& models) {
  ASSIGN_OR_RETURN(const auto avatars, ReadFormat1Table<v1::Avatar>(database, Table::kAvatars));
  ASSIGN_OR_RETURN(const auto items, ReadFormat1Table<v1::Item>(database, Table::kItems));
  ASSIGN_OR_RETURN(const auto rigs, ReadFormat1Table<v1::Rig>(database, Table::kRigs));
  std::vector<StoreChange> records;
  records.reserve(avatars.size() + items.size() + rigs.size());
  for (const v1::Avatar& avatar : avatars) {
    records.push_back({Table::kAvatars, avatar.name(), avatar.SerializeAsString()});
  }
  for (const v1::Item& item : items) {
    records.push_back({Table::kItems, item.name(), item.SerializeAsString()});
  }
  models.RemoveAllBut({});  // What a kill left of an earlier attempt.
  for (const v1::Rig& rig : rigs) {
    RETURN_IF_FAILED(CopyModelOut(database, rig, models));
    records.push_back(
        {Table::kRigs, RegistrationName(rig.name(), rig.owner()), rig.SerializeAsString()});
  }
  return records;
}

}  // namespace sinew::server
