#include "base/line_reader.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string_view>

#include "base/status_macros.h"
#include "base/text.h"

namespace sinew {
namespace {

constexpr std::size_t kReadBytes = std::size_t{64} << 10U;
constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20U;

}  // namespace

absl::StatusOr<std::unique_ptr<LineReader>> LineReader::Open(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return absl::ErrnoToStatus(errno, "cannot read " + path);
  std::unique_ptr<LineReader> reader(new LineReader(path, descriptor));
  RETURN_IF_FAILED(reader->DecodeStart());
  return reader;
}

LineReader::LineReader(std::string path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {
  struct stat facts = {};
  if (fstat(descriptor_, &facts) == 0 && S_ISREG(facts.st_mode)) file_size_ = facts.st_size;
}

LineReader::~LineReader() { close(descriptor_); }

// UTF-8 is decoded line by line. In UTF-16 a line's end is no single byte, so it is read whole.
absl::Status LineReader::DecodeStart() {
  while (!at_end_ && (buffer_.size() < 4 || IsWideText(buffer_))) {
    RETURN_IF_FAILED(ReadMore());
  }
  if (!at_end_) return absl::OkStatus();
  buffer_ = DecodeText(buffer_);
  file_size_ = bytes_read_ = buffer_.size();
  return absl::OkStatus();
}

absl::Status LineReader::ReadMore() {
  buffer_.erase(0, consumed_);
  consumed_ = 0;
  const std::size_t held = buffer_.size();
  buffer_.resize(held + kReadBytes);
  const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor_, &buffer_[held], kReadBytes));
  buffer_.resize(held + std::max<ssize_t>(count, 0));
  if (count < 0) return absl::ErrnoToStatus(errno, "cannot read " + path_);
  bytes_read_ += count;
  at_end_ = count == 0;
  return absl::OkStatus();
}

absl::StatusOr<bool> LineReader::Next(std::string& line) {
  while (true) {
    if (after_carriage_return_ && consumed_ < buffer_.size()) {
      if (buffer_[consumed_] == '\n') ++consumed_;
      after_carriage_return_ = false;
    }
    const std::string_view rest = std::string_view(buffer_).substr(consumed_);
    const std::size_t length =
        std::ranges::find_if(rest, [](char letter) { return letter == '\n' || letter == '\r'; }) -
        rest.begin();
    if (length < rest.size() || (at_end_ && !rest.empty())) {
      line = DecodeText(rest.substr(0, length));  // Joining files leaves marks in the middle too.
      after_carriage_return_ = rest.substr(length).starts_with('\r');
      consumed_ += std::min(length + 1, rest.size());
      ++line_number_;
      return true;
    }
    if (at_end_) return false;
    if (rest.size() > kMaxLineBytes) {
      return absl::InvalidArgumentError(
          absl::StrCat(path_, ": line ", line_number_ + 1, " is longer than 16 MiB"));
    }
    RETURN_IF_FAILED(ReadMore());
  }
}

double LineReader::progress() const {
  if (file_size_ == 0) return 0;
  const std::size_t position = bytes_read_ - (buffer_.size() - consumed_);
  return std::min(1.0, static_cast<double>(position) / static_cast<double>(file_size_));
}

absl::StatusOr<std::string> ReadTextFile(const std::string& path) {
  ASSIGN_OR_RETURN(const auto reader, LineReader::Open(path));
  std::string text;
  for (std::string line;;) {
    ASSIGN_OR_RETURN(const bool more, reader->Next(line));
    if (!more) return text;
    text.append(line).append("\n");
  }
}

}  // namespace sinew
