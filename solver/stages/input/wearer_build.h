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
  // Poses are over a floor at y = 0.
  void Observe(const Transform& head, const std::optional<Transform>& hips,
               const std::array<std::optional<Transform>, 2>& feet, float seconds);

  // How far the hips last were from the neck, over the furthest that they go.
  float trunk_extension() const { return trunk_extension_; }
  float ankle_height() const { return ankle_; }
  // With trunk and legs straight.
  float eye_height() const;

 private:
  float trunk_ = 0;
  float trunk_extension_ = 0;
  float leg_ = 0;
  float ankle_ = 0;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_WEARER_BUILD_H_
