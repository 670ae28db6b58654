#ifndef SINEW_APPS_VMC_OSC_UNITY_AXES_H_
#define SINEW_APPS_VMC_OSC_UNITY_AXES_H_

// Unity is left-handed, and an avatar there faces +Z. Each conversion is its own inverse.

#include "sinew/geometry.h"

namespace sinew::vmc {

// Between Unity and a space whose forward is -Z: Sinew's, or a VRM 0.x file's.
inline Transform MirrorZ(const Transform& pose) {
  const Quat& turn = pose.orientation;
  return {pose.position * Vec3(1, 1, -1), Quat(turn.w, -turn.x, -turn.y, turn.z)};
}

// Between Unity and a VRM 1.0 file.
inline Transform MirrorX(const Transform& pose) {
  const Quat& turn = pose.orientation;
  return {pose.position * Vec3(-1, 1, 1), Quat(turn.w, turn.x, -turn.y, -turn.z)};
}

}  // namespace sinew::vmc

#endif  // SINEW_APPS_VMC_OSC_UNITY_AXES_H_
