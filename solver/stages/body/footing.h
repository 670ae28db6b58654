#ifndef SINEW_SOLVER_STAGES_BODY_FOOTING_H_
#define SINEW_SOLVER_STAGES_BODY_FOOTING_H_

#include <array>

#include "solver/frame/proposal.h"
#include "solver/frame/targets.h"
#include "solver/math/inertia.h"
#include "solver/rig/humanoid/proportions.h"

namespace sinew {

// Where a foot is, before its leg has had a say.
struct Foothold {
  Vec3 toe{0};
  Quat turn = kNoRotation;
  float freedom = 0;  // 0 while planted; 1 in the air, where its exact place matters less.
};

// Decides where the feet stand. A foot is planted and does not move, or is off the floor. It leaves
// the floor when the proposal swings it, and takes a step of its own when it is left too far from
// where the proposal wants it.
class Footing {
 public:
  std::array<Foothold, 2> Update(const Targets& targets, const Proposal& proposal,
                                 const Proportions& proportions, const BodyPose& body);

  // Tells where a toe really is, while a tracker has it.
  void Displace(Side side, const Vec3& toe) { feet_[side].place = Level(toe); }
  void Apply(const Carry& carry);

 private:
  struct Foot {
    bool stepping() const { return step_phase < 1; }

    Vec3 place{0};  // Of the toe, on the floor.
    Vec3 facing{0, 0, -1};
    float speed = 0;
    // A step of its own.
    float step_phase = 1;
    float step_seconds = 1;
    float step_height = 0;
    // Following the proposal's swing.
    bool released = false;
    float state_seconds = 0;  // Since it was last released or planted.
    float freedom = 0;        // Eases between 0 and 1 as that changes.
    float lift = 0;           // In leg lengths.
    Inertia lift_inertia;
  };
  struct Aim {
    Vec3 place;
    Vec3 facing;
    float height;  // In leg lengths.
    float swing;
  };
  struct Frame {
    std::array<Aim, 2> aims;
    Vec3 velocity;
    Vec3 right;        // The pelvis's.
    float unweighted;  // 1 when neither foot need bear the body: in the air, or on the floor.
    float leg_length;
    float seconds;
  };

  Frame Plan(const Targets& targets, const Proposal& proposal, const Proportions& proportions,
             const BodyPose& body);
  Vec3 Uncrossed(Side side, const Frame& frame) const;
  void ReleaseOrPlant(Side side, const Frame& frame);
  void StartStep(const Frame& frame);
  float Advance(Side side, const Frame& frame);
  void Dodge(Side side, const Frame& frame, float share);

  std::array<Foot, 2> feet_;
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_FOOTING_H_
