#include "base/files_read.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace sinew {
namespace {

// By path, as the system gives a deleted file's number to the next new one.
struct FilesRead {
  std::mutex mutex;
  std::set<std::filesystem::path> paths;
};

FilesRead& AllFilesRead() {
  static auto* const kFiles = new FilesRead();  // Threads may still read while the process exits.
  return *kFiles;
}

}  // namespace

void NoteFileRead(const std::filesystem::path& path) {
  const std::scoped_lock lock(AllFilesRead().mutex);
  AllFilesRead().paths.insert(path);
}

bool WasFileRead(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::scoped_lock lock(AllFilesRead().mutex);
  return std::filesystem::is_regular_file(path, ignored) &&
         std::ranges::any_of(AllFilesRead().paths, [&](const std::filesystem::path& read) {
           return std::filesystem::equivalent(read, path, ignored);
         });
}

}  // namespace sinew
