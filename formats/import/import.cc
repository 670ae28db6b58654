#include "sinew/import.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/status_macros.h"
#include "formats/import/child.h"
#include "formats/import/common/content.h"
#include "formats/import/files.h"

namespace sinew {
namespace import {
namespace {

constexpr std::size_t kLargestFile = std::size_t{1} << 30;

absl::Status FileError(int error) {
  return {error == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument,
          std::generic_category().message(error)};
}

}  // namespace

absl::StatusOr<std::string> ReadWholeFile(const std::filesystem::path& path) {
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > kLargestFile) return PastLimit("bytes", kLargestFile);
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return FileError(errno);
  const absl::Cleanup close_file = [file] { close(file); };
  std::string bytes;
  if (!no_size) bytes.reserve(size);
  std::array<char, 65536> block{};
  while (bytes.size() <= kLargestFile) {
    const ssize_t count = read(file, block.data(), block.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) return FileError(errno);
    if (count > 0) bytes.append(block.data(), count);
  }
  return PastLimit("bytes", kLargestFile);
}

absl::Status NamingPath(const std::filesystem::path& path, const absl::Status& error) {
  return {error.code(), absl::StrCat(path.string(), ": ", error.message())};
}

}  // namespace import

absl::StatusOr<Model> ImportModel(std::string_view bytes, const ImportLimits& limits) {
  if (bytes.size() > limits.max_bytes) return import::PastLimit("bytes", limits.max_bytes);
  if (const auto format = import::DetectFormat(bytes); !format.ok()) return format.status();
  ASSIGN_OR_RETURN(const auto program, import::FindReaderProgram());
  return import::ImportInChild(program, bytes, limits);
}

absl::StatusOr<Model> ImportModelFile(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadModelFile(path));
  absl::StatusOr<Model> model = ImportModel(bytes);
  if (!model.ok()) return import::NamingPath(path, model.status());
  return model;
}

bool LooksLikeBvh(std::string_view start) {
  const auto format = import::DetectFormat(start);
  return format.ok() && *format == import::Format::kBvh;
}

}  // namespace sinew
