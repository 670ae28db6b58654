#ifndef SINEW_IMPORT_H_
#define SINEW_IMPORT_H_

#include <absl/status/statusor.h>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "sinew/model.h"

namespace sinew {

// Past any of these a model is refused with a RESOURCE_EXHAUSTED error that names the limit.
struct ImportLimits {
  std::size_t max_bytes = std::size_t{256} << 20;
  std::size_t max_nodes = 20'000;
  std::size_t max_depth = 256;  // Nodes from a root to a leaf.
  std::size_t max_vertices = 4'000'000;
  std::size_t max_name_bytes = 1024;
  std::size_t max_memory_bytes = std::size_t{4} << 30;  // Of the process that reads the model.
  std::chrono::milliseconds max_time = std::chrono::seconds(60);
};

// Reads glTF, GLB, VRM, FBX, Collada, PMX or BVH, told by content. A skeleton needs no mesh.
// The bytes are parsed in a child process that can open no file, so they need not be trusted.
// Blocks until it is done; any number of threads may call it at once.
absl::StatusOr<Model> ImportModel(std::string_view bytes, const ImportLimits& limits = {});

// A model file as bytes that need no other file: a glTF that refers to buffers or images beside it
// becomes a GLB that holds them, and anything else is returned as it is. Errors name the path.
absl::StatusOr<std::string> ReadModelFile(const std::filesystem::path& path);

// ReadModelFile, then ImportModel.
absl::StatusOr<Model> ImportModelFile(const std::filesystem::path& path);

}  // namespace sinew

#endif  // SINEW_IMPORT_H_
