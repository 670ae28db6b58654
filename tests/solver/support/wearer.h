#ifndef SINEW_TESTS_SOLVER_SUPPORT_WEARER_H_
#define SINEW_TESTS_SOLVER_SUPPORT_WEARER_H_

#include <functional>
#include <glm/mat4x4.hpp>
#include <memory>
#include <vector>

#include "sinew/solver.h"
#include "solver/math/rotation.h"

namespace sinew::test {

inline constexpr float kEyeHeight = 1.65F;

std::shared_ptr<const Rig> RigOf(const Model& model);
std::shared_ptr<const Rig> MannequinRig();

TrackedPose At(const Vec3& position, const Quat& orientation = kNoRotation);
Quat AboutZ(float angle);
float AngleBetween(const Quat& a, const Quat& b);

// Standing at the origin facing -Z, with the hands before the belly and their palms down.
TrackingFrame StandingFrame();

// Someone in an avatar: edit `frame`, let time pass, and see where the rig's own nodes went.
class Wearer {
 public:
  explicit Wearer(const AvatarConfig& config = {}, std::shared_ptr<const Rig> rig = MannequinRig());

  // Takes head and hands from another frame.
  void Track(const TrackingFrame& other) {
    frame.head = other.head;
    frame.hands = other.hands;
  }
  // Solves `frame`, one period after the last.
  void Step();
  // Steps for a time. `move` may edit the frame before each step, given the seconds so far, and
  // `look` is called after each.
  void Play(float seconds, const std::function<void(float)>& move = {},
            const std::function<void()>& look = {});

  Vec3 Where(Bone bone) const;
  Vec3 Eyes() const { return (Where(Bone::kEyeL) + Where(Bone::kEyeR)) * 0.5F; }
  Quat Turn(Bone bone) const;  // In the world, from the T-pose.

  // The largest second difference of any body joint's place since the last call: a pop, in metres.
  float TakeWorstPop();

  Solver solver;
  TrackingFrame frame = StandingFrame();
  Pose pose;
  float rate_hz = 90;

 private:
  void PoseNodes();

  std::vector<glm::mat4> world_from_node_;
  PerBone<Vec3> last_{};
  PerBone<Vec3> last_move_{};
  int steps_ = 0;
  float worst_pop_ = 0;
};

// Runs a test with the prior and without it.
AvatarConfig ConfigWithPrior(bool prior);

}  // namespace sinew::test

#endif  // SINEW_TESTS_SOLVER_SUPPORT_WEARER_H_
