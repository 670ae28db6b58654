#ifndef SINEW_SERVER_STORE_FILE_H_
#define SINEW_SERVER_STORE_FILE_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace sinew::server {

// An open file or folder of the store. Errors name it, and a full disk is RESOURCE_EXHAUSTED.
class File {
 public:
  // `flags` are those of open(2).
  static absl::StatusOr<File> Open(const std::filesystem::path& path, int flags);
  // Waits until the disk has a file's bytes, or a folder's names.
  static absl::Status Sync(const std::filesystem::path& path);
  // A kill or a power cut leaves `to` as it was, or whole.
  static absl::Status Replace(const std::filesystem::path& from, const std::filesystem::path& to);

  File(File&& other) noexcept
      : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~File();

  absl::Status Write(std::string_view bytes) const;
  // Fewer bytes only at the end of the file.
  absl::StatusOr<std::string> Read(std::int64_t offset, std::size_t size) const;
  int descriptor() const { return descriptor_; }

 private:
  File(std::filesystem::path path, int descriptor)
      : path_(std::move(path)), descriptor_(descriptor) {}

  std::filesystem::path path_;
  int descriptor_;
};

// 0 if there is no such file.
std::int64_t FileBytes(const std::filesystem::path& path);

}  // namespace sinew::server

#endif  // SINEW_SERVER_STORE_FILE_H_
