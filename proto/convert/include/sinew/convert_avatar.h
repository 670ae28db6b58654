#ifndef SINEW_CONVERT_AVATAR_H_
#define SINEW_CONVERT_AVATAR_H_

#include <absl/status/statusor.h>

#include "sinew/avatar_config.h"
#include "sinew/v1/avatar.pb.h"

namespace sinew {

// Names the first value that is malformed or out of range.
absl::StatusOr<AvatarConfig> ConfigFromProto(const v1::Avatar& avatar);

void ToProto(const Calibration& calibration, v1::Calibration& message);

}  // namespace sinew

#endif  // SINEW_CONVERT_AVATAR_H_
