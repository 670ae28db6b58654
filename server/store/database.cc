#include "server/store/database.h"

#include <sqlite3.h>

#include <utility>
#include <vector>

#include "base/status_macros.h"

namespace sinew::server {
namespace {

int Bind(sqlite3_stmt* statement, int index, const Database::Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *number);
  }
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  const std::string_view bytes = std::get<Database::Blob>(value).bytes;
  return sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), SQLITE_STATIC);
}

std::vector<std::string_view> Columns(sqlite3_stmt* statement) {
  std::vector<std::string_view> columns;
  for (int i = 0; i < sqlite3_column_count(statement); ++i) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, i));
    columns.emplace_back(bytes, sqlite3_column_bytes(statement, i));
  }
  return columns;
}

}  // namespace

absl::Status StoreInUse(const std::string& path) {
  return absl::FailedPreconditionError("the store " + path + " is in use by another daemon");
}

absl::Status DamagedStore(const std::string& path, const std::string& how) {
  return absl::DataLossError(
      "the store " + path + " is damaged (" + how +
      "); restore its folder from a backup, or move that away to start afresh");
}

Database::Database(std::string path, sqlite3* connection)
    : path_(std::move(path)), connection_(connection, &sqlite3_close) {}

absl::StatusOr<Database> Database::Open(const std::string& path) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open(path.c_str(), &connection);
  Database database(path, connection);
  RETURN_IF_FAILED(database.StatusOf(code));
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  return database;
}

absl::Status Database::Run(const std::string& sql, std::initializer_list<Value> values,
                           const RowReader& read) {
  sqlite3_stmt* statement = nullptr;
  RETURN_IF_FAILED(
      StatusOf(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr)));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, &sqlite3_finalize);
  int index = 0;
  for (const Value& value : values) RETURN_IF_FAILED(StatusOf(Bind(statement, ++index, value)));
  int code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
    if (read) read(Columns(statement));
  }
  return StatusOf(code);
}

absl::StatusOr<std::string> Database::Ask(const std::string& sql,
                                          std::initializer_list<Value> values) {
  std::string answer;
  RETURN_IF_FAILED(Run(sql, values, [&](std::span<const std::string_view> columns) {
    if (answer.empty()) answer = columns[0];
  }));
  return answer;
}

absl::Status Database::RunScript(const std::string& sql) {
  return StatusOf(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

absl::Status Database::Transact(const std::function<absl::Status()>& body) {
  absl::Status status = Run("BEGIN IMMEDIATE");
  if (status.ok()) status = body();
  if (status.ok()) status = Run("COMMIT");
  // After some errors SQLite has rolled back already.
  if (!status.ok()) Run("ROLLBACK").IgnoreError();
  return status;
}

absl::Status Database::StatusOf(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
  const std::string cause = sqlite3_errmsg(connection_.get());
  switch (code) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return Damaged(cause);
    case SQLITE_BUSY:
      return StoreInUse(path_);
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return absl::ResourceExhaustedError("the disk of the store " + path_ +
                                          " is full or failing: " + cause);
    default:
      return absl::InternalError("cannot use the store " + path_ + ": " + cause);
  }
}

}  // namespace sinew::server
