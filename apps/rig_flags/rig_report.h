#ifndef SINEW_APPS_RIG_FLAGS_RIG_REPORT_H_
#define SINEW_APPS_RIG_FLAGS_RIG_REPORT_H_

#include <string>
#include <utility>
#include <vector>

#include "sinew/rig.h"

namespace sinew {

// Named lengths in metres, such as "wrist_span".
std::vector<std::pair<std::string, float>> Measurements(const Rig& rig);

// Each driven node that is no canonical bone, and its job, such as "twists with forearm_l".
std::vector<std::pair<std::string, std::string>> Helpers(const Rig& rig);

// Degrees, to a hundredth.
double RestDegrees(const RoleAxis& entry);

// All that was found and measured.
std::string RigReportJson(const Rig& rig, const Model& model);

// The axis map as a <BoneAxisMap>.
std::string AxisMapXml(const Rig& rig);

}  // namespace sinew

#endif  // SINEW_APPS_RIG_FLAGS_RIG_REPORT_H_
