#ifndef SINEW_SOLVER_STAGES_INPUT_WEARER_BUILD_H_
#define SINEW_SOLVER_STAGES_INPUT_WEARER_BUILD_H_

#include <array>
#include <optional>

#include "sinew/bone.h"
#include "sinew/geometry.h"

namespace sinew {

// Learns a wearer's lengths from trackers that sit on their joints. A trunk or a leg is as long as
// it has lately been at its straightest, so they need never stand upright. Each length is in
// metres, and 0 until it has been seen.
class WearerBuild {
 public:
  // How far a head that is near its usual height is under it.
  struct Stoop {
    float metres;
    bool still;
  };
  // Over a floor at y = 0.
  struct Joints {
    Vec3 neck;
    std::optional<Transform> hips;
    std::array<std::optional<Transform>, 2> feet;
    std::optional<Stoop> stoop;
    bool doubted;  // A tracker has been caught lying, or was not where it was thought to be.
  };

  void Observe(const Joints& joints, float seconds);

  // How far the hips last were from the neck, over the furthest that they go.
  float trunk_extension() const { return trunk_extension_; }
  float ankle_height() const { return ankle_; }
  // With trunk and legs straight.
  float eye_height() const;

 private:
  float Longest(float length, float seen, const std::optional<Stoop>& stoop, float seconds);

  float trunk_ = 0;
  float trunk_extension_ = 0;
  float leg_ = 0;
  float ankle_ = 0;
  float revising_seconds_left_ = 0;
  float seconds_without_hips_ = 0;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_WEARER_BUILD_H_
