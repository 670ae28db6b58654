#ifndef SINEW_FORMATS_OVERRIDES_OVERRIDES_FILE_H_
#define SINEW_FORMATS_OVERRIDES_OVERRIDES_FILE_H_

#include <absl/status/statusor.h>

#include <string>

#include "sinew/rig.h"

namespace sinew {

// Adds the overrides in a JSON or XML text to `options`. Whatever is not understood is refused, as
// it is likely a typing error. The reports of rig_report.h are valid input.
absl::Status ReadOverrides(const std::string& text, RigOptions& options);

// These say what the choices are when the name is none of them.
absl::StatusOr<Bone> ParseBone(const std::string& name);
absl::StatusOr<Role> ParseRole(const std::string& name);

// Such as "restSide".
std::string RestName(Role role);

// "rotationX:1" for a bone's local X, and three numbers for a direction off its axes.
std::string AxisText(const Vec3& axis);

}  // namespace sinew

#endif  // SINEW_FORMATS_OVERRIDES_OVERRIDES_FILE_H_
