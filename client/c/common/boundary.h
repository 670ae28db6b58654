#ifndef SINEW_CLIENT_C_COMMON_BOUNDARY_H_
#define SINEW_CLIENT_C_COMMON_BOUNDARY_H_

// What crosses between C and C++: errors, size-tagged structs, text and tracking.

#include <absl/status/statusor.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <optional>
#include <string>

#include "base/status_macros.h"
#include "sinew/c/base.h"
#include "sinew/v1/rig.pb.h"
#include "sinew/v1/tracking.pb.h"

namespace sinew::c {

std::int32_t Report(const absl::Status& status, sinew_error* error);

// Runs the body of a C function, if none of the `needed` pointers is null. No exception leaves it.
template <typename Body>
std::int32_t Guarded(std::initializer_list<const void*> needed, sinew_error* error, Body body) {
  try {
    if (std::ranges::find(needed, nullptr) != needed.end()) {
      return Report(absl::InvalidArgumentError("an argument that is needed is NULL"), error);
    }
    return Report(body(), error);
  } catch (const std::exception& exception) {
    return Report(absl::InternalError(exception.what()), error);
  }
}

absl::Status CheckSize(std::uint32_t size);

// What a caller's older struct lacks is zero, and what a newer one adds is left alone.
template <typename Struct>
absl::StatusOr<Struct> ReadSized(const Struct* given) {
  Struct copy = {};
  if (given == nullptr) return copy;
  RETURN_IF_FAILED(CheckSize(given->size));
  std::memcpy(&copy, given, std::min<std::size_t>(given->size, sizeof(Struct)));
  return copy;
}

template <typename Struct>
absl::Status WriteSized(Struct value, Struct& target) {
  RETURN_IF_FAILED(CheckSize(target.size));
  value.size = target.size;
  std::memcpy(&target, &value, std::min<std::size_t>(value.size, sizeof(Struct)));
  return absl::OkStatus();
}

inline std::string TextOrEmpty(const char* text) { return text != nullptr ? text : ""; }

// For sinew_free.
absl::Status GiveText(const std::string& text, char** target);

// NULL is an empty message. `what` names the argument in an error.
absl::Status ReadJsonArgument(const char* what, const char* json,
                              google::protobuf::Message& message);

absl::Status CheckAxes(const sinew_axes& axes);

struct RigArgument {
  std::string_view model;
  std::optional<v1::Skeleton> skeleton;
  v1::RigOverrides overrides;
};
absl::StatusOr<RigArgument> ReadRigSource(const sinew_rig_source& given);

absl::Status ReadTracking(const sinew_tracking& given, sinew_axes axes, v1::TrackingFrame& frame);

}  // namespace sinew::c

#endif  // SINEW_CLIENT_C_COMMON_BOUNDARY_H_
