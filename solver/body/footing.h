#ifndef SINEW_SOLVER_BODY_FOOTING_H_
#define SINEW_SOLVER_BODY_FOOTING_H_

#include <array>

#include "solver/body/proportions.h"
#include "solver/body/proposal.h"
#include "solver/input/targets.h"

namespace sinew {

// Where a foot is, before its leg has had a say.
struct Foothold {
  Vec3 toe{0};
  Quat turn = kNoRotation;
};

// Decides where the feet stand. A planted foot does not move. A foot moves when the proposal swings
// it, and takes a step of its own when it is left too far from where the proposal wants it.
class Footing {
 public:
  std::array<Foothold, 2> Update(const Targets& targets, const Proposal& proposal,
                                 const Proportions& rig, const Vec3& hips);

  // Tells where a toe really went, when a tracker or a short leg took it off its place.
  void Displace(Side side, const Vec3& toe) { feet_[side].place = Level(toe); }
  void Apply(const Carry& carry);
  bool stepping() const { return feet_[kLeft].stepping() || feet_[kRight].stepping(); }

 private:
  struct Foot {
    bool stepping() const { return step_phase < 1; }

    Vec3 place{0};  // On the floor.
    Vec3 facing{0, 0, -1};
    float step_phase = 1;
    float step_seconds = 1;
    float step_height = 0;
  };
  struct Wish {
    Vec3 place;
    Vec3 facing;
    float swing;
  };

  Vec3 Uncrossed(Side side, const Wish& wish, const Vec3& right, float leg_length) const;
  void Dodge(Side side, const Vec3& right, float leg_length, float share);
  void StartStep(const std::array<Wish, 2>& wishes, const Vec3& velocity, float leg_length);
  float Advance(Side side, const Wish& wish, const Vec3& velocity, float seconds);

  std::array<Foot, 2> feet_;
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_BODY_FOOTING_H_
