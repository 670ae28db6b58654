#ifndef SINEW_SOLVER_RIG_DRIVE_H_
#define SINEW_SOLVER_RIG_DRIVE_H_

// All that writing a pose needs, worked out once so that a frame is a few flat loops.

#include <array>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <vector>

#include "sinew/bone.h"
#include "sinew/geometry.h"

namespace sinew {

// Every node turns with one mover: a canonical bone (by its number), the scene, or a twist.
using Mover = std::uint8_t;
inline constexpr Mover kSceneMover = kBoneCount;
inline constexpr Mover kFirstTwistMover = kSceneMover + 1;
inline constexpr int kMaxTwistBones = 40;

// A mover that follows a limb segment, and rolls about its length by a share of the limb's roll.
struct TwistDrive {
  Bone segment = Bone::kForearmL;
  float share = 0;
};

// A joint's local rotation is `before * relative * after`, where `relative` is its mover's turn as
// its parent's mover sees it. That is linear in `relative`, so it is kept as a matrix.
struct RotationDrive {
  alignas(16) std::array<std::array<float, 4>, 4> columns{};  // For x, y, z and w.
  Mover mover = 0;
  Mover parent = 0;
  bool is_normalised = false;  // `relative` is the mover's entry in Pose::normalised.
};

// A point that is fixed in a mover's frame.
struct Anchor {
  Bone origin = Bone::kHips;  // A bone whose position the solver keeps up to date.
  Mover mover = 0;
  Vec3 offset{0};  // From `origin`, in the T-pose.
};

struct TranslationDrive {
  Anchor joint;
  Anchor parent;                 // The origin of the joint's parent node.
  glm::mat3 local_from_body{1};  // In the T-pose, from metres to the parent's units.
};

// A joint of a rig that is scaled unevenly. Turning its bones changes their lengths, so where each
// joint is has to be worked out with matrices, and corrected by its translation.
struct StretchDrive {
  int parent = -1;  // Joint.
  glm::mat4 parent_joint_from_parent{
      1};  // For a joint with no joint above it, into the body's space.
  Vec3 translation{0};
  Vec3 scale{1};
  bool translates = false;
};
inline constexpr std::size_t kMaxStretchedJoints = 256;

struct Drive {
  std::vector<TwistDrive> twists;
  std::vector<RotationDrive> rotations;        // One for each joint.
  std::vector<TranslationDrive> translations;  // One for each joint that translates.
  std::vector<StretchDrive> stretches;         // One for each joint, or none.
  Quat body_from_scene = kNoRotation;
  float metres_per_unit = 1;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_DRIVE_H_
