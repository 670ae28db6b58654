#include "base/output_file.h"

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>

#include "base/status_macros.h"

namespace sinew {

namespace fs = std::filesystem;

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Create(const std::string& path) {
  std::unique_ptr<OutputFile> file(new OutputFile(path));
  RETURN_IF_FAILED(file->Open());
  return file;
}

absl::Status OutputFile::Open() {
  std::error_code ignored;
  const fs::file_status existing = fs::status(path_, ignored);
  if (path_ == "-" || path_ == "/dev/stdout") {
    file_ = fdopen(dup(STDOUT_FILENO), "w");
  } else if (path_.empty() || (fs::exists(existing) && !fs::is_regular_file(existing))) {
    file_ = std::fopen(path_.c_str(), "we");
  } else if (!fs::exists(existing) || access(path_.c_str(), W_OK) == 0) {
    static std::atomic<int> drafts = 0;
    const fs::path target = fs::exists(existing) ? fs::canonical(path_, ignored) : fs::path(path_);
    const std::string draft =
        target.parent_path() / absl::StrCat(".sinew-", getpid(), "-", ++drafts);
    file_ = std::fopen(draft.c_str(), "wxe");
    if (file_ == nullptr) return LastError();
    target_ = target;
    draft_ = draft;
    if (fs::exists(existing)) fs::permissions(draft_, existing.permissions(), ignored);
  }
  return file_ != nullptr ? absl::OkStatus() : LastError();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

absl::Status OutputFile::Write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) return LastError();
  return absl::OkStatus();
}

absl::Status OutputFile::Commit() {
  if (std::fflush(file_) != 0 || std::ferror(file_) != 0) return LastError();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) return LastError();
  draft_.clear();
  return absl::OkStatus();
}

absl::Status OutputFile::LastError() const {
  const int error = errno != 0 ? errno : EIO;
  return absl::ErrnoToStatus(error, "cannot write " + path_);
}

absl::Status WriteWholeFile(const std::string& path, std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto file, OutputFile::Create(path));
  RETURN_IF_FAILED(file->Write(bytes));
  return file->Commit();
}

}  // namespace sinew
