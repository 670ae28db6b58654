#ifndef SINEW_SOLVER_MATH_MIRROR_H_
#define SINEW_SOLVER_MATH_MIRROR_H_

namespace sinew {

// Between a space whose forward is -Z (Sinew's, or a VRM 0.x file's) and left-handed Unity, either
// way. A mirror turns the other way, so a rotation's axis takes the opposite of a point's mapping.
// `Pose` is a position and a quaternion: a Transform, or the C interface's.
template <typename Pose>
Pose MirrorZ(Pose pose) {
  auto& [at, turn] = pose;
  at.z = -at.z;
  turn.x = -turn.x;
  turn.y = -turn.y;
  return pose;
}

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_MIRROR_H_
