#include "base/line_reader.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <string_view>

#include "base/status_macros.h"
#include "base/text.h"

namespace sinew {
namespace {

constexpr std::size_t kReadBytes = std::size_t{64} << 10U;
constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20U;

}  // namespace

absl::StatusOr<std::unique_ptr<LineReader>> LineReader::Open(const std::string& path) {
  ASSIGN_OR_RETURN(auto bytes, ByteSource::Open(path));
  return From(std::move(bytes), path);
}

absl::StatusOr<std::unique_ptr<LineReader>> LineReader::From(std::unique_ptr<ByteSource> bytes,
                                                             std::string path) {
  std::unique_ptr<LineReader> reader(new LineReader(std::move(bytes), std::move(path)));
  RETURN_IF_FAILED(reader->DecodeStart());
  return reader;
}

// UTF-8 is decoded line by line. In UTF-16 a line's end is no single byte, so it is read whole.
absl::Status LineReader::DecodeStart() {
  while (!at_end_ && (buffer_.size() < 4 || IsWideText(buffer_))) {
    RETURN_IF_FAILED(ReadMore());
  }
  if (!at_end_) return absl::OkStatus();
  buffer_ = DecodeText(buffer_);
  return absl::OkStatus();
}

absl::Status LineReader::ReadMore() {
  buffer_.erase(0, consumed_);
  consumed_ = 0;
  const std::size_t held = buffer_.size();
  buffer_.resize(held + kReadBytes);
  const absl::StatusOr<std::size_t> count = bytes_->Read(std::span(buffer_).subspan(held));
  buffer_.resize(held + count.value_or(0));
  at_end_ = count.ok() && *count == 0;
  return count.status();
}

absl::StatusOr<bool> LineReader::Next(std::string& line) {
  if (put_back_) {
    line = std::move(*put_back_);
    put_back_.reset();
    return true;
  }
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
