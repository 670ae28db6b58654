#ifndef SINEW_SOLVER_FRAME_SPINE_H_
#define SINEW_SOLVER_FRAME_SPINE_H_

#include <array>

#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// From the top down; each turns the segment between its joint and the one above.
inline constexpr std::array<Bone, 5> kTrunk = {Bone::kNeck, Bone::kUpperChest, Bone::kChest,
                                               Bone::kSpine, Bone::kHips};

constexpr Bone Above(Bone bone) { return static_cast<Bone>(static_cast<int>(bone) + 1); }
constexpr Bone Below(Bone bone) { return static_cast<Bone>(static_cast<int>(bone) - 1); }

// Works out the joints' places from the head's, after giving absent bones their parents' turns.
inline void HangFromHead(const Proportions& proportions, BodyPose& body) {
  for (const Bone bone : {Bone::kSpine, Bone::kChest, Bone::kUpperChest, Bone::kNeck}) {
    if (!proportions.present[bone]) body.turn[bone] = body.turn[Below(bone)];
  }
  for (const Bone bone : kTrunk) {
    body.position[bone] =
        body.position[Above(bone)] - body.turn[bone] * proportions.offset[Above(bone)];
  }
  for (const Bone shoulder : {Bone::kShoulderL, Bone::kShoulderR}) {
    body.position[shoulder] = body.position[Bone::kUpperChest] +
                              body.turn[Bone::kUpperChest] * proportions.offset[shoulder];
  }
}

// An upper arm's joint while its clavicle is at rest.
inline Vec3 RestingShoulder(Side side, const Proportions& proportions, const BodyPose& body) {
  return body.position[OnSide(Bone::kShoulderL, side)] +
         body.turn[Bone::kUpperChest] * proportions.offset[OnSide(Bone::kUpperArmL, side)];
}

}  // namespace sinew

#endif  // SINEW_SOLVER_FRAME_SPINE_H_
