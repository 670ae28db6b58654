#ifndef SINEW_SERVER_STORE_MODEL_FILES_H_
#define SINEW_SERVER_STORE_MODEL_FILES_H_

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "sinew/v1/rig.pb.h"

struct evp_md_ctx_st;

namespace sinew::server {

// A model on its way to the disk. Its file goes with it, unless ModelFiles has kept it.
class Spool {
 public:
  explicit Spool(std::filesystem::path path) : path_(std::move(path)) {}
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  absl::Status Append(std::string_view bytes) const;
  absl::StatusOr<std::string> Read() const;
  const std::filesystem::path& path() const { return path_; }

 private:
  const std::filesystem::path path_;
};

// Reads a stored model from start to end. Between reads it holds no file open.
class ModelReader {
 public:
  ModelReader(std::filesystem::path path, std::int64_t size);

  // DATA_LOSS if the model is gone or short. That is also the answer in place of the last bytes, if
  // the whole does not match its hash.
  absl::StatusOr<std::string> Read(std::int64_t max_bytes = INT64_MAX);
  bool is_done() const { return offset_ == size_; }

 private:
  std::filesystem::path path_;
  std::int64_t size_;
  std::int64_t offset_ = 0;
  std::shared_ptr<evp_md_ctx_st> hash_;
};

// A folder of models, each named by its SHA-256. Any thread that may block can use it.
class ModelFiles {
 public:
  explicit ModelFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Touches no file.
  std::unique_ptr<Spool> NewSpool();
  // Replaces any file of that hash.
  absl::Status Keep(const Spool& spool, const std::string& sha256) const;
  bool Has(const std::string& sha256) const;
  ModelReader Open(const v1::Rig& summary) const;
  void Remove(const std::string& sha256) const;
  // Removes what a kill left of uploads and deletions. No spool may exist.
  void RemoveAllBut(const std::set<std::string>& sha256s) const;

  const std::filesystem::path& folder() const { return folder_; }

 private:
  const std::filesystem::path folder_;
  std::atomic<std::uint64_t> spools_ = 0;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_STORE_MODEL_FILES_H_
