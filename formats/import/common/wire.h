#ifndef SINEW_FORMATS_IMPORT_COMMON_WIRE_H_
#define SINEW_FORMATS_IMPORT_COMMON_WIRE_H_

// What the caller and its child process send each other. It is never stored: both ends come from
// one build, which the greeting checks.

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "formats/import/include/sinew/import.h"
#include "sinew/model.h"

namespace sinew::import {

// Change the first term with the encoding.
inline constexpr std::uint64_t kWireGreeting = 0x53494E4557000000 + (sizeof(Model) << 8);

// The child's exit codes, besides 0 for a reply.
inline constexpr int kExitWrongCaller = 2;
inline constexpr int kExitOutOfMemory = 3;

// The model's bytes follow it.
struct ImportRequest {
  std::uint64_t greeting = kWireGreeting;
  ImportLimits limits;
  std::size_t byte_count = 0;
};

std::string EncodeReply(const absl::StatusOr<Model>& model);

// Trusts nothing, since the child has run a parser on foreign bytes: the result passed CheckModel.
absl::StatusOr<Model> DecodeReply(std::string_view reply, const ImportLimits& limits);

// Checks the limits, that every index is in range, and that every number is finite.
absl::Status CheckModel(const Model& model, const ImportLimits& limits);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_WIRE_H_
