#ifndef SINEW_SOLVER_FRAME_PROPOSAL_H_
#define SINEW_SOLVER_FRAME_PROPOSAL_H_

#include <array>

#include "sinew/bone.h"
#include "solver/math/rotation.h"

namespace sinew {

struct FootProposal {
  // From the point of the floor under the hip joint to the toe's standing place, in leg lengths.
  Vec3 toe{0};
  Quat turn = kNoRotation;
  float swing = 0;  // 0 is planted; 1 follows `toe` freely.
  Vec3 knee{0};     // A nudge to the way the knee points, beside a unit vector over the toes.
};

inline FootProposal Mix(const FootProposal& from, const FootProposal& to, float share) {
  return {Lerp(from.toe, to.toe, share), Nlerp(from.turn, to.turn, share),
          Lerp(from.swing, to.swing, share), Lerp(from.knee, to.knee, share)};
}

// A guess at the parts of the body that are not tracked, in terms that fit any rig. Turns are from
// the T-pose, and like directions are in the body space.
struct Proposal {
  Quat pelvis = kNoRotation;
  Quat waist = kNoRotation;
  Quat chest = kNoRotation;
  Quat neck = kNoRotation;
  // The way each elbow points is this, plus `elbow_doubt` times a unit vector the natural way.
  std::array<Vec3, 2> elbows{};
  float elbow_doubt = 1;
  // Each clavicle's turn, as a rotation vector in the chest's axes; doubted as the elbows are.
  std::array<Vec3, 2> clavicles{};
  std::array<FootProposal, 2> feet;
  Vec3 velocity{0};  // Of the wearer through their room, in metres a second.
  // 0 where the feet only say where to stand; 1 where they go through the motions of each step.
  float steps_itself = 0;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_FRAME_PROPOSAL_H_
