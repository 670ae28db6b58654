#ifndef SINEW_SERVER_STORE_STORE_H_
#define SINEW_SERVER_STORE_STORE_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status_macros.h"
#include "server/store/database.h"

namespace sinew::server {

// A deleted name must not stay readable, so kDeletions holds names only as Sha256Hex, in its keys
// and in its records.
enum class Table : std::uint8_t { kRigs, kAvatars, kItems, kDeletions };

struct StoreChange {
  Table table;
  std::string name;
  std::optional<std::string> record;  // None removes it.
};

// What a write that has returned survives.
enum class Durability : std::uint8_t {
  kKill,      // Quick: the next kPowerCut write takes it along.
  kPowerCut,  // Waits for the disk.
};

// Serialised messages by resource name, and the content of rigs. Any thread that may block
// can use it.
class Store {
 public:
  // Creates or migrates it. One that is damaged, newer or another program's is left untouched.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& folder);

  absl::Status Put(Table table, std::string_view name, std::string_view record,
                   Durability durability = Durability::kPowerCut);
  absl::Status Remove(Table table, std::string_view name);
  // All of them are stored, or none.
  absl::Status Apply(const std::vector<StoreChange>& changes);

  // One at a time. Other writes go on between the content's parts.
  absl::Status PutRig(std::string_view name, std::string_view record, std::string_view content);
  absl::Status RemoveRig(std::string_view name);

  // Parts count from 0, and the one after the last is empty.
  absl::StatusOr<std::string> ReadRigPart(std::string_view name, std::int64_t part);

  absl::Status Damaged(const std::string& how) const { return database_.Damaged(how); }

  absl::StatusOr<std::vector<std::string>> ReadRecords(Table table);

  template <typename Message>
  absl::StatusOr<std::vector<Message>> ReadAll(Table table) {
    ASSIGN_OR_RETURN(const std::vector<std::string> records, ReadRecords(table));
    std::vector<Message> messages;
    for (const std::string& record : records) {
      if (!messages.emplace_back().ParseFromString(record)) {
        return database_.Damaged("a record does not parse");
      }
    }
    return messages;
  }

 private:
  explicit Store(Database database) : database_(std::move(database)) {}

  absl::Status Write(Durability durability, const std::string& sql,
                     std::initializer_list<Database::Value> values);

  std::mutex mutex_;
  Database database_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_STORE_STORE_H_
