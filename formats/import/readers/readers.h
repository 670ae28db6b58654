#ifndef SINEW_FORMATS_IMPORT_READERS_READERS_H_
#define SINEW_FORMATS_IMPORT_READERS_READERS_H_

#include <absl/status/statusor.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/import/common/content.h"
#include "formats/import/include/sinew/import.h"
#include "sinew/model.h"

namespace sinew::import {

// Parses a model in this process. assimp, which reads FBX and Collada, can crash it.
absl::StatusOr<Model> ParseModel(std::string_view bytes, const ImportLimits& limits);

// The JSON library and assimp report faults by throwing, so the readers do too. ParseModel turns
// them all into errors.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(const std::string& cause) : std::runtime_error(cause) {}
  explicit Refusal(const absl::Status& status)
      : std::runtime_error(std::string(status.message())), code_(status.code()) {}

  absl::Status status() const { return {code_, what()}; }

 private:
  absl::StatusCode code_ = absl::StatusCode::kInvalidArgument;
};

template <typename T>
T ValueOrRefuse(absl::StatusOr<T> result) {
  if (!result.ok()) throw Refusal(result.status());
  return *std::move(result);
}

Model ReadGltf(std::string_view bytes, const ImportLimits& limits);
Model ReadFbx(std::string_view bytes, const ImportLimits& limits);
Model ReadCollada(std::string_view bytes, const ImportLimits& limits);
Model ReadPmx(std::string_view bytes, const ImportLimits& limits);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_READERS_READERS_H_
