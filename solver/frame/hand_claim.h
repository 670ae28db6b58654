#ifndef SINEW_SOLVER_FRAME_HAND_CLAIM_H_
#define SINEW_SOLVER_FRAME_HAND_CLAIM_H_

#include <array>

#include "sinew/geometry.h"

namespace sinew {

// Where a hand will be whatever the body does, so that the body can adapt to it beforehand.
struct HandClaim {
  Transform hand;    // The wrist's place, and the hand's turn from the T-pose.
  float weight = 0;  // 0 for a hand that only hangs from the body.
  bool pinned = false;
};
using HandClaims = std::array<HandClaim, 2>;

}  // namespace sinew

#endif  // SINEW_SOLVER_FRAME_HAND_CLAIM_H_
