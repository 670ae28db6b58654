#ifndef SINEW_BASE_LINE_READER_H_
#define SINEW_BASE_LINE_READER_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/byte_source.h"

namespace sinew {

// Reads a text file or a pipe as UTF-8 lines, however it was saved: with LF, CRLF or CR, with a
// byte-order mark, or as UTF-16. "-" is standard input.
class LineReader {
 public:
  static absl::StatusOr<std::unique_ptr<LineReader>> Open(const std::string& path);
  // `path` is what errors call it.
  static absl::StatusOr<std::unique_ptr<LineReader>> From(std::unique_ptr<ByteSource> bytes,
                                                          std::string path);

  // False at the end of the file.
  absl::StatusOr<bool> Next(std::string& line);
  // Makes Next give the line that it has just given once more.
  void PutBack(std::string line) { put_back_ = std::move(line); }

  const std::string& path() const { return path_; }
  std::int64_t line_number() const { return line_number_; }
  // From 0 to 1; always 0 for a pipe.
  double progress() const { return bytes_->progress(); }

 private:
  LineReader(std::unique_ptr<ByteSource> bytes, std::string path)
      : bytes_(std::move(bytes)), path_(std::move(path)) {}
  absl::Status ReadMore();
  absl::Status DecodeStart();

  std::unique_ptr<ByteSource> bytes_;
  std::string path_;
  std::optional<std::string> put_back_;
  std::string buffer_;
  std::size_t consumed_ = 0;  // Of the buffer.
  std::int64_t line_number_ = 0;
  bool at_end_ = false;
  bool after_carriage_return_ = false;
};

// The whole text, with every line ended by LF.
absl::StatusOr<std::string> ReadTextFile(const std::string& path);

}  // namespace sinew

#endif  // SINEW_BASE_LINE_READER_H_
