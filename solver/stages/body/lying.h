#ifndef SINEW_SOLVER_STAGES_BODY_LYING_H_
#define SINEW_SOLVER_STAGES_BODY_LYING_H_

#include <array>
#include <optional>

#include "solver/frame/proposal.h"
#include "solver/frame/targets.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// Lays the proposed body back, if its head is low and tipped over, or has gone back on its way to
// the floor. A proposal that already agrees is kept.
class Recline {
 public:
  void Lay(const Targets& targets, const Proportions& proportions, Proposal& proposal);
  void Apply(const Carry& carry) { gone_ = carry.Direction(gone_); }

 private:
  float eyes_ = 0;  // Their last height, in standing ones.
  Vec3 gone_{0};    // The head's level travel since it has been near the floor, in eye heights.
};

// What the legs rest on: the ground, or the bed that a trunk lying above it must be on.
class Bed {
 public:
  // Only the trunk of `body` is read.
  std::array<Ground, 2> Support(const Targets& targets, const Proportions& proportions,
                                const BodyPose& body);

 private:
  std::optional<float> height_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_LYING_H_
