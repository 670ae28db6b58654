#include "server/store/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/status_macros.h"

namespace sinew::server {
namespace {

absl::Status FileFailure(const char* verb, const std::filesystem::path& path) {
  const int cause = errno;
  const std::string what = std::string("cannot ") + verb + " " + path.string();
  if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
    return absl::ResourceExhaustedError(what + ": the disk is full");
  }
  return absl::ErrnoToStatus(cause, what);
}

}  // namespace

absl::StatusOr<File> File::Open(const std::filesystem::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return FileFailure("open", path);
  return File(path, descriptor);
}

absl::Status File::Sync(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const File file, Open(path, O_RDONLY));
  return fsync(file.descriptor_) == 0 ? absl::OkStatus() : FileFailure("write", path);
}

absl::Status File::Replace(const std::filesystem::path& from, const std::filesystem::path& to) {
  RETURN_IF_FAILED(Sync(from));
  if (std::rename(from.c_str(), to.c_str()) != 0) return FileFailure("write", to);
  return Sync(to.parent_path());
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status File::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) return FileFailure("write", path_);
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> File::Read(std::int64_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  std::int64_t done = 0;
  for (ssize_t count = 1; count > 0; done += count) {
    count = pread(descriptor_, bytes.data() + done, size - done, offset + done);
    if (count < 0) return FileFailure("read", path_);
  }
  bytes.resize(done);
  return bytes;
}

std::int64_t FileBytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  return error ? 0 : static_cast<std::int64_t>(size);
}

}  // namespace sinew::server
