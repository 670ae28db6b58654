#include "sinew/c/base.h"

#include <cstdlib>
#include <cstring>

#include "solver/math/mirror.h"

namespace {

constexpr float kCentimetres = 100;

}  // namespace

sinew_transform sinew_to_engine(sinew_axes axes, sinew_transform transform) {
  if (axes == SINEW_AXES_UNITY) return sinew::MirrorZ(transform);
  if (axes != SINEW_AXES_UNREAL) return transform;
  const auto& [at, turn] = transform;
  return {{-at.z * kCentimetres, at.x * kCentimetres, at.y * kCentimetres},
          {turn.z, -turn.x, -turn.y, turn.w}};
}

sinew_transform sinew_from_engine(sinew_axes axes, sinew_transform transform) {
  if (axes == SINEW_AXES_UNITY) return sinew::MirrorZ(transform);
  if (axes != SINEW_AXES_UNREAL) return transform;
  const auto& [at, turn] = transform;
  return {{at.y / kCentimetres, at.z / kCentimetres, -at.x / kCentimetres},
          {-turn.y, -turn.z, turn.x, turn.w}};
}

void sinew_free(char* text) { std::free(text); }

int32_t sinew_find_bone(const sinew_pose* pose, const char* bone) {
  if (pose == nullptr || bone == nullptr || *bone == '\0') return -1;
  for (uint32_t i = 0; i < pose->joint_count; ++i) {
    if (std::strcmp(pose->joint_bones[i], bone) == 0) return static_cast<int32_t>(i);
  }
  return -1;
}
