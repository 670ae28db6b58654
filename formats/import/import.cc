#include "sinew/import.h"

#include <absl/strings/str_cat.h>

#include "base/status_macros.h"
#include "formats/import/child.h"
#include "formats/import/common/content.h"
#include "formats/import/files.h"

namespace sinew {
namespace import {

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

}  // namespace sinew
