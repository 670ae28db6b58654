#ifndef SINEW_SOLVER_MATH_MIRROR_H_
#define SINEW_SOLVER_MATH_MIRROR_H_

// Conversions to and from Unity, which is left-handed and where an avatar faces +Z. Each is its own
// inverse. A mirror turns the other way, so a rotation's axis takes the opposite of a point's
// mapping. `Pose` is a position and a quaternion: a Transform, or the C interface's.

namespace sinew {

// For a space whose forward is -Z: Sinew's, or a VRM 0.x file's.
template <typename Pose>
Pose MirrorZ(Pose pose) {
  auto& [at, turn] = pose;
  at.z = -at.z;
  turn.x = -turn.x;
  turn.y = -turn.y;
  return pose;
}

// For a VRM 1.0 file.
template <typename Pose>
Pose MirrorX(Pose pose) {
  auto& [at, turn] = pose;
  at.x = -at.x;
  turn.y = -turn.y;
  turn.z = -turn.z;
  return pose;
}

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_MIRROR_H_
