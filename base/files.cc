#include "base/files.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/files_read.h"

namespace sinew {
namespace {

absl::Status FileError(int error) {
  return {error == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument,
          std::generic_category().message(error)};
}

}  // namespace

absl::StatusOr<std::string> ReadWholeFile(const std::filesystem::path& path,
                                          std::size_t max_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return FileError(errno);
  const absl::Cleanup close_file = [file] { close(file); };
  NoteFileRead(path);
  struct stat facts {};
  const std::size_t size = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : 0;
  std::string bytes;
  if (size <= max_bytes) bytes.reserve(size);
  std::array<char, 65536> block{};
  while (size <= max_bytes && bytes.size() <= max_bytes) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(file, block.data(), block.size()));
    if (count < 0) return FileError(errno);
    if (count == 0) return bytes;
    bytes.append(block.data(), count);
  }
  return absl::ResourceExhaustedError(
      absl::StrCat("the file is over the limit of ", max_bytes, " bytes"));
}

absl::StatusOr<std::string> ReadSmallFile(const std::string& what, const std::string& path) {
  absl::StatusOr<std::string> bytes = ReadWholeFile(path, std::size_t{16} << 20U);
  if (bytes.ok()) return bytes;
  return absl::Status(bytes.status().code(), absl::StrCat("cannot read the ", what, " ", path, ": ",
                                                          bytes.status().message()));
}

absl::StatusOr<std::unique_ptr<SocketLock>> SocketLock::Take(const std::string& socket_path) {
  const std::string path = socket_path + ".lock";
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (file < 0) return absl::ErrnoToStatus(errno, "cannot listen on " + socket_path);
  // A holder that stops removes the file, so the one that was opened may be gone.
  struct stat facts {};
  if (flock(file, LOCK_EX | LOCK_NB) != 0 || fstat(file, &facts) != 0 || facts.st_nlink == 0) {
    close(file);
    return absl::AlreadyExistsError(socket_path + " is in use");
  }
  return std::unique_ptr<SocketLock>(new SocketLock(path, file));
}

SocketLock::~SocketLock() {
  unlink(path_.c_str());
  close(file_);
}

std::filesystem::path OwnProgram() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

}  // namespace sinew
