#ifndef SINEW_SOLVER_RIG_VALIDATE_H_
#define SINEW_SOLVER_RIG_VALIDATE_H_

#include <absl/status/status.h>

#include "sinew/model.h"
#include "sinew/rig.h"

namespace sinew {

// Names the first index that is out of range, or number that is not finite. A model may come
// straight from an engine, so nothing about it is taken on trust.
absl::Status ValidateRigInput(const Model& model, const RigOptions& options);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_VALIDATE_H_
