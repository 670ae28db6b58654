#ifndef SINEW_FORMATS_IMPORT_COMMON_HUMANOID_NAMES_H_
#define SINEW_FORMATS_IMPORT_COMMON_HUMANOID_NAMES_H_

#include <cstdint>
#include <string>

#include "sinew/bone.h"

namespace sinew::import {

enum class HumanoidNaming : std::uint8_t {
  kUnity,  // "LeftThumbProximal", as in the VMC protocol.
  kVrm0,   // "leftThumbProximal".
  kVrm1,   // "leftThumbMetacarpal" for the same bone, as in VRMA.
};

std::string HumanoidName(Bone bone, HumanoidNaming naming);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_HUMANOID_NAMES_H_
