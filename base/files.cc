#include "base/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

namespace sinew {

absl::StatusOr<std::string> ReadSmallFile(const std::string& what, const std::string& path) {
  constexpr std::size_t kMaxBytes = std::size_t{16} << 20U;
  const std::string context = "cannot read the " + what + " " + path;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             &std::fclose);
  if (!file) return absl::ErrnoToStatus(errno, context);
  std::string content;
  std::array<char, 4096> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    content.append(block.data(), size);
    if (content.size() > kMaxBytes) return absl::ErrnoToStatus(EFBIG, context);
  }
  if (std::ferror(file.get()) != 0) return absl::ErrnoToStatus(errno, context);
  return content;
}

}  // namespace sinew
