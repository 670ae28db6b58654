#ifndef SINEW_BASE_OUTPUT_FILE_H_
#define SINEW_BASE_OUTPUT_FILE_H_

#include <absl/status/statusor.h>

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace sinew {

// Which files an output may replace. By default, any that this process has not read.
struct Replacement {
  // Refuses the file at a path. It is asked at the start, and again before that file is replaced.
  std::function<absl::Status(const std::string& path)> check;
  // Ask only at the end, and only if the bytes would change.
  bool allows_same_bytes = false;
};

// A file that replaces what is at its path only when it is committed, so a failure loses nothing.
// It never replaces a file that was read. "-" is standard output.
// Devices and pipes are written directly.
class OutputFile {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFile>> Create(const std::string& path,
                                                            Replacement replacement = {});
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  absl::Status Write(std::string_view bytes);
  // Only for a regular file.
  absl::Status WriteAt(std::size_t offset, std::string_view bytes);
  // Returns once the disk has all that was written.
  absl::Status Sync();

  // Puts all that was written at the path. A live recording goes on writing, and commits again.
  absl::Status Commit();

 private:
  OutputFile(std::string path, Replacement replacement)
      : path_(std::move(path)), replacement_(std::move(replacement)) {}
  bool IsStandardOutput() const { return path_ == "-" || path_ == "/dev/stdout"; }
  absl::Status CheckReplacement() const;
  absl::Status Open();
  absl::Status LastError() const;

  std::string path_;
  Replacement replacement_;
  std::string target_;  // The path with links followed.
  std::string draft_;   // Where the bytes are until the first commit; else empty.
  std::FILE* file_ = nullptr;
};

absl::Status WriteWholeFile(const std::string& path, std::string_view bytes,
                            Replacement replacement = {});

}  // namespace sinew

#endif  // SINEW_BASE_OUTPUT_FILE_H_
