#ifndef SINEW_SOLVER_STAGES_BODY_FOLLOWER_H_
#define SINEW_SOLVER_STAGES_BODY_FOLLOWER_H_

#include "solver/math/rotation.h"

namespace sinew {

// Follows a moving goal with bounded acceleration. Unlike Inertia it matches the goal's velocity,
// so it does not trail one that is fast but smooth.
class Follower {
 public:
  const Vec3& Step(const Vec3& goal, float seconds, float acceleration) {
    constexpr float kShortestStep = 1e-5F;  // Seconds; less gives no velocity.
    if (!started_) place_ = goal_ = goal;
    started_ = true;
    if (seconds < kShortestStep) return place_;
    const Vec3 lag = goal_ - place_;
    const Vec3 catching_up =
        NoLongerThan(lag * (1 / seconds), std::sqrt(acceleration * Length(lag)));
    const Vec3 wanted = (goal - goal_) * (1 / seconds) + catching_up;
    velocity_ += NoLongerThan(wanted - velocity_, acceleration * seconds);
    goal_ = goal;
    return place_ += velocity_ * seconds;
  }

  // Something else has moved it during the last step.
  void Correct(const Vec3& place, float seconds) {
    if (seconds > 0) velocity_ += (place - place_) * (1 / seconds);
    place_ = place;
  }

  void Apply(const Carry& carry) {
    place_ = carry.Point(place_);
    goal_ = carry.Point(goal_);
    velocity_ = carry.Direction(velocity_);
  }

 private:
  Vec3 place_{0};
  Vec3 goal_{0};
  Vec3 velocity_{0};
  bool started_ = false;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_BODY_FOLLOWER_H_
