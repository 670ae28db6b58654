#ifndef SINEW_SERVER_STORE_DATABASE_H_
#define SINEW_SERVER_STORE_DATABASE_H_

#include <absl/status/statusor.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;

namespace sinew::server {

absl::Status StoreInUse(const std::string& path);
absl::Status DamagedStore(const std::string& path, const std::string& how);

// One SQLite connection. Errors name the file.
class Database {
 public:
  struct Blob {
    std::string_view bytes;
  };
  using Value = std::variant<std::int64_t, std::string_view, Blob>;
  using RowReader = std::function<void(std::span<const std::string_view> columns)>;

  // Closing it changes nothing in the file.
  static absl::StatusOr<Database> Open(const std::string& path);

  // Runs one statement.
  absl::Status Run(const std::string& sql, std::initializer_list<Value> values = {},
                   const RowReader& read = nullptr);
  // The first column of the first row; empty if there is no row.
  absl::StatusOr<std::string> Ask(const std::string& sql, std::initializer_list<Value> values = {});
  absl::Status RunScript(const std::string& sql);
  // All of `body` is stored, or none.
  absl::Status Transact(const std::function<absl::Status()>& body);

  absl::Status Damaged(const std::string& how) const { return DamagedStore(path_, how); }
  const std::string& path() const { return path_; }

 private:
  Database(std::string path, sqlite3* connection);
  absl::Status StatusOf(int code) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_STORE_DATABASE_H_
