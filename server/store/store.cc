#include "server/store/store.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <array>
#include <thread>
#include <utility>

#include "base/status_macros.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

constexpr int kApplicationId = 0x53696e77;  // "Sinw"

// Entry n takes a store from version n to n + 1. Released entries never change.
constexpr std::array kMigrations = {R"sql(
  CREATE TABLE rigs (name TEXT PRIMARY KEY, record BLOB NOT NULL);
  CREATE TABLE rig_parts (
    rig TEXT NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (rig, part));
  CREATE TABLE avatars (name TEXT PRIMARY KEY, record BLOB NOT NULL);
  CREATE TABLE items (name TEXT PRIMARY KEY, record BLOB NOT NULL);
)sql",
                                   "CREATE TABLE deletions (name TEXT PRIMARY KEY, record BLOB);"};

std::string TableName(Table table) {
  constexpr std::array kNames = {"rigs", "avatars", "items", "deletions"};
  return kNames[static_cast<std::size_t>(table)];
}

absl::StatusOr<int> AskNumber(Database& database, const std::string& sql) {
  ASSIGN_OR_RETURN(const std::string text, database.Ask(sql));
  int number = 0;
  if (!absl::SimpleAtoi(text, &number)) return database.Damaged("no answer to " + sql);
  return number;
}

// Only reads. Returns the store's version: 0 for a new one.
absl::StatusOr<int> CheckStore(Database& database) {
  const absl::StatusOr<int> tables = AskNumber(database, "SELECT count(*) FROM sqlite_schema");
  const absl::StatusOr<int> application = AskNumber(database, "PRAGMA application_id");
  const absl::StatusOr<int> version = AskNumber(database, "PRAGMA user_version");
  for (const auto* answer : {&tables, &application, &version}) RETURN_IF_FAILED(*answer);
  if (*tables == 0 && *application == 0) return 0;
  if (*application != kApplicationId || *version < 1) {
    return absl::FailedPreconditionError(database.path() + " is not a Sinew store");
  }
  if (std::cmp_greater(*version, kMigrations.size())) {
    return absl::FailedPreconditionError(
        absl::StrCat("the store ", database.path(), " is newer than this sinewd: it has version ",
                     *version, ", and this program reads up to ", kMigrations.size()));
  }
  ASSIGN_OR_RETURN(const std::string verdict, database.Ask("PRAGMA quick_check(1)"));
  if (verdict != "ok") return database.Damaged(verdict);
  return *version;
}

absl::Status Migrate(Database& database, int version) {
  if (version == 0) RETURN_IF_FAILED(database.Run("PRAGMA auto_vacuum = FULL"));
  RETURN_IF_FAILED(
      database.RunScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                         "PRAGMA journal_size_limit = 4194304; PRAGMA secure_delete = FAST;"));
  if (std::cmp_equal(version, kMigrations.size())) return absl::OkStatus();
  return database.Transact([&] {
    for (std::size_t step = version; step < kMigrations.size(); ++step) {
      RETURN_IF_FAILED(database.RunScript(absl::StrCat(kMigrations[step],
                                                       "PRAGMA application_id = ", kApplicationId,
                                                       "; PRAGMA user_version = ", step + 1)));
    }
    return absl::OkStatus();
  });
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    return absl::ErrnoToStatus(error.value(), "cannot make the state folder " + folder.string());
  }
  // An absolute path is never taken for an SQLite URI.
  ASSIGN_OR_RETURN(Database database,
                   Database::Open(std::filesystem::absolute(folder / "sinew.db", error)));
  RETURN_IF_FAILED(database.Run("PRAGMA locking_mode = EXCLUSIVE"));
  ASSIGN_OR_RETURN(const int version, CheckStore(database));
  database.Adopt();
  RETURN_IF_FAILED(Migrate(database, version));
  // What a kill left of an upload. On a full disk it can wait.
  database.Run("DELETE FROM rig_parts WHERE rig NOT IN (SELECT name FROM rigs)").IgnoreError();
  return std::unique_ptr<Store>(new Store(std::move(database)));
}

absl::Status Store::Put(Table table, std::string_view name, std::string_view record,
                        Durability durability) {
  return Write(durability, "REPLACE INTO " + TableName(table) + " VALUES (?, ?)",
               {name, Database::Blob{record}});
}

absl::Status Store::Remove(Table table, std::string_view name) {
  return Write(Durability::kPowerCut, "DELETE FROM " + TableName(table) + " WHERE name = ?",
               {name});
}

absl::Status Store::Apply(const std::vector<StoreChange>& changes) {
  const std::scoped_lock lock(mutex_);
  RETURN_IF_FAILED(database_.Run("PRAGMA synchronous = FULL"));
  return database_.Transact([&] {
    for (const auto& [table, name, record] : changes) {
      RETURN_IF_FAILED(
          record ? database_.Run("REPLACE INTO " + TableName(table) + " VALUES (?, ?)",
                                 {name, Database::Blob{*record}})
                 : database_.Run("DELETE FROM " + TableName(table) + " WHERE name = ?", {name}));
    }
    return absl::OkStatus();
  });
}

// The record goes last, so a rig is whole or absent.
absl::Status Store::PutRig(std::string_view name, std::string_view record,
                           std::string_view content) {
  absl::Status status;
  for (std::int64_t part = 0; status.ok() && !content.empty(); ++part) {
    const std::string_view bytes = content.substr(0, kMaxChunkBytes);
    content.remove_prefix(bytes.size());
    status = Write(Durability::kKill, "REPLACE INTO rig_parts VALUES (?, ?, ?)",
                   {name, part, Database::Blob{bytes}});
    // A mutex is not fair: without a pause, a waiting write would not get its turn.
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  if (status.ok()) status = Put(Table::kRigs, name, record);
  if (!status.ok()) RemoveRig(name).IgnoreError();
  return status;
}

absl::Status Store::RemoveRig(std::string_view name) {
  RETURN_IF_FAILED(Remove(Table::kRigs, name));
  // If this fails, the parts are swept at the next start.
  Write(Durability::kKill, "DELETE FROM rig_parts WHERE rig = ?", {name}).IgnoreError();
  return absl::OkStatus();
}

absl::Status Store::Write(Durability durability, const std::string& sql,
                          std::initializer_list<Database::Value> values) {
  const std::scoped_lock lock(mutex_);
  RETURN_IF_FAILED(database_.Run(durability == Durability::kKill ? "PRAGMA synchronous = NORMAL"
                                                                 : "PRAGMA synchronous = FULL"));
  return database_.Run(sql, values);
}

absl::StatusOr<std::string> Store::ReadRigPart(std::string_view name, std::int64_t part) {
  const std::scoped_lock lock(mutex_);
  return database_.Ask("SELECT bytes FROM rig_parts WHERE rig = ? AND part = ?", {name, part});
}

absl::StatusOr<std::vector<std::string>> Store::ReadRecords(Table table) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> records;
  RETURN_IF_FAILED(database_.Run(
      "SELECT record FROM " + TableName(table), {},
      [&](std::span<const std::string_view> columns) { records.emplace_back(columns[0]); }));
  return records;
}

}  // namespace sinew::server
