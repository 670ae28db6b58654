#ifndef SINEW_TOOLS_MANNEQUIN_MANNEQUIN_H_
#define SINEW_TOOLS_MANNEQUIN_MANNEQUIN_H_

#include <string>

#include "sinew/model.h"

namespace sinew {

inline constexpr float kMannequinEyeHeight = 1.65F;

struct MannequinOptions {
  float arm_droop = 0;   // Radians below level at which the arms are bound: 0.785 for an A-pose.
  float arm_length = 1;  // Times an upper arm of 0.29 m and a forearm of 0.26 m.
  float bulk = 1;        // Times the girth of trunk and limbs; the skeleton stays as it is.
  bool twist_bones = false;  // Adds upper_arm_twist_l and forearm_twist_l, and their twins.
  bool mesh = true;
};

// A skinned figure in metres that stands on y = 0 and faces -Z. Its 65 joints are the canonical
// bones under their own names, node i being Bone i, then a tip such as index_tip_l on each finger.
// In the T-pose no node has a rotation.
Model MakeMannequin(const MannequinOptions& options = {});

// The same figure as a GLB file, with the same node indices.
std::string MakeMannequinGlb(const MannequinOptions& options = {});

}  // namespace sinew

#endif  // SINEW_TOOLS_MANNEQUIN_MANNEQUIN_H_
