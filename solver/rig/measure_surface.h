#ifndef SINEW_SOLVER_RIG_MEASURE_SURFACE_H_
#define SINEW_SOLVER_RIG_MEASURE_SURFACE_H_

#include <optional>
#include <vector>

#include "sinew/model.h"
#include "solver/rig/bone_map/bone_map.h"
#include "solver/rig/bone_map/figure.h"
#include "solver/rig/shape/surface.h"
#include "solver/rig/t_pose.h"

namespace sinew {

Surface MeasureSurface(const Model& model, const Figure& figure, const BoneMap& map,
                       const std::vector<std::optional<Bone>>& carriers, const TPoseFit& pose);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_MEASURE_SURFACE_H_
