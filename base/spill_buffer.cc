#include "base/spill_buffer.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/status_macros.h"

namespace sinew {
namespace {

// Enough that a take of half a minute needs no file.
constexpr std::size_t kMostBytesHeld = std::size_t{4} << 20U;

}  // namespace

absl::Status SpillBuffer::Append(std::string_view bytes) {
  if (held_.size() + bytes.size() > kMostBytesHeld) {
    RETURN_IF_FAILED(Spill());
  }
  held_ += bytes;
  return absl::OkStatus();
}

absl::Status SpillBuffer::Spill() {
  if (!file_) {
    std::error_code ignored;
    if (folder_.empty()) folder_ = std::filesystem::temp_directory_path(ignored);
    std::string name = folder_ / ".sinew-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor < 0) return LastError();
    unlink(name.c_str());
    file_.reset(fdopen(descriptor, "w+"));
  }
  // After a failed write, nobody knows where the file ends.
  if (!file_ || std::ferror(file_.get()) != 0 ||
      std::fwrite(held_.data(), 1, held_.size(), file_.get()) != held_.size() ||
      std::fflush(file_.get()) != 0) {
    return LastError();
  }
  spilled_ += held_.size();
  held_.clear();
  return absl::OkStatus();
}

absl::Status SpillBuffer::ReadAt(std::size_t offset, std::span<char> space) const {
  while (offset < spilled_ && !space.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(pread(fileno(file_.get()), space.data(),
                                                   std::min(space.size(), spilled_ - offset),
                                                   static_cast<off_t>(offset)));
    if (count <= 0) return LastError();
    offset += count;
    space = space.subspan(count);
  }
  if (!space.empty()) held_.copy(space.data(), space.size(), offset - spilled_);
  return absl::OkStatus();
}

absl::Status SpillBuffer::LastError() const {
  const int error = errno != 0 ? errno : EIO;
  return absl::ErrnoToStatus(error, "cannot keep a temporary file in " + folder_.string());
}

}  // namespace sinew
