#ifndef SINEW_BASE_LINE_READER_H_
#define SINEW_BASE_LINE_READER_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace sinew {

// Reads a text file or a pipe as UTF-8 lines, however it was saved: with LF, CRLF or CR, with a
// byte-order mark, or as UTF-16. "-" is standard input.
class LineReader {
 public:
  static absl::StatusOr<std::unique_ptr<LineReader>> Open(const std::string& path);
  ~LineReader();
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  // False at the end of the file.
  absl::StatusOr<bool> Next(std::string& line);

  const std::string& path() const { return path_; }
  std::int64_t line_number() const { return line_number_; }
  // From 0 to 1; always 0 for a pipe.
  double progress() const;

 private:
  LineReader(std::string path, int descriptor);
  absl::Status ReadMore();
  absl::Status DecodeStart();

  std::string path_;
  int descriptor_;
  std::string buffer_;
  std::size_t consumed_ = 0;  // Of the buffer.
  std::size_t file_size_ = 0;
  std::size_t bytes_read_ = 0;
  std::int64_t line_number_ = 0;
  bool at_end_ = false;
  bool after_carriage_return_ = false;
};

// The whole text, with every line ended by LF.
absl::StatusOr<std::string> ReadTextFile(const std::string& path);

}  // namespace sinew

#endif  // SINEW_BASE_LINE_READER_H_
