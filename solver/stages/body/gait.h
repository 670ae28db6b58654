#ifndef SINEW_SOLVER_STAGES_BODY_GAIT_H_
#define SINEW_SOLVER_STAGES_BODY_GAIT_H_

#include <optional>

#include "solver/frame/proposal.h"
#include "solver/frame/targets.h"
#include "solver/rig/humanoid/proportions.h"
#include "solver/stages/body/gait_table.h"

namespace sinew {

// One frame of a walk or a run. Velocities are over the ground, in the body space.
struct Stride {
  // The share of a stride since a foot was due to lift.
  float Phase(Side side) const {
    return side == kRight ? phase : phase + (phase < 0.5F ? 0.5F : -0.5F);
  }

  GaitRow style;
  float vigour =
      0;  // Scales the style's curves: 0 at rest, and less than 1 in a creep or a crouch.
  float crouch = 0;   // From 0, upright, to 1.
  float duty = 0;     // The style's, or less where the legs would not reach.
  float phase = 0;    // The right foot's.
  float advance = 0;  // Strides since the last frame.
  float rate = 0;     // Strides a second.
  Vec3 velocity{0};
  float speed = 0;  // Smoothed apart from the velocity, so that a reversal keeps the pace.
  float turn_rate = 0;
  Vec3 facing{0, 0, -1};  // The pelvis's, apart from its swing.
  float pelvis_turn = 0;  // Radians toward the travel.
  bool stopping = false;  // The steps that are left only bring the feet together.
  bool stopped = false;   // No more steps begin.
};

// Keeps the time of the steps while the game moves or turns the wearer, and while they really walk
// but the proposal does not step.
class Gait {
 public:
  // Gives nothing while the body stands.
  const std::optional<Stride>& Advance(const Targets& targets, const Proposal& proposal,
                                       const Proportions& proportions);
  const std::optional<Stride>& stride() const { return stride_; }
  void Apply(const Carry& carry);

 private:
  void FaceTravel(const Targets& targets, const Proposal& proposal, float leg_length);

  std::optional<Stride> stride_;
  float weight_ = 0;
  float idle_strides_ = 0;
  bool backward_ = false;
};

// How the ground has moved under the body in this frame, as far as legs can keep up with it.
Carry GroundMotion(const Targets& targets, const Proportions& proportions);

// Turns the proposed trunk and knees toward the travel, and leans and swings the trunk.
void SwingTrunk(const Stride& stride, Proposal& proposal);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_GAIT_H_
