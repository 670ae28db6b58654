#ifndef SINEW_BASE_OUTPUT_FILE_H_
#define SINEW_BASE_OUTPUT_FILE_H_

#include <absl/status/statusor.h>

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace sinew {

// A file that replaces what is at its path only when it is committed, so a failure loses nothing.
// "-" is standard output. Devices and pipes are written directly.
class OutputFile {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFile>> Create(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  absl::Status Write(std::string_view bytes);

  // Puts all that was written at the path. A live recording goes on writing, and commits again.
  absl::Status Commit();

 private:
  explicit OutputFile(std::string path) : path_(std::move(path)) {}
  absl::Status Open();
  absl::Status LastError() const;

  std::string path_;
  std::string target_;  // The path with links followed.
  std::string draft_;   // Where the bytes are until the first commit; else empty.
  std::FILE* file_ = nullptr;
};

absl::Status WriteWholeFile(const std::string& path, std::string_view bytes);

}  // namespace sinew

#endif  // SINEW_BASE_OUTPUT_FILE_H_
