#ifndef SINEW_TOOLS_MANNEQUIN_FIGURE_H_
#define SINEW_TOOLS_MANNEQUIN_FIGURE_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/mannequin/mannequin.h"

namespace sinew::mannequin {

inline constexpr float kUpperArmLength = 0.29F;
inline constexpr float kForearmLength = 0.26F;
inline constexpr Vec3 kHipsJoint{0, 0.97F, 0};
inline constexpr Vec3 kChestJoint{0, 1.19F, 0.005F};
inline constexpr Vec3 kHeadJoint{0, 1.585F, 0.005F};
inline constexpr Vec3 kMidEyes{0, kMannequinEyeHeight, -0.072F};
inline constexpr Vec3 kRightArmJoint{0.18F, 1.425F, 0.015F};

constexpr float Outward(Side side) { return side == kLeft ? -1.0F : 1.0F; }
constexpr Vec3 OnSide(const Vec3& right, Side side) {
  return {right.x * Outward(side), right.y, right.z};
}

constexpr int NodeOf(Bone bone) { return static_cast<int>(bone); }
constexpr int TipNode(Side side, Finger finger) {
  return kBoneCount + 2 * static_cast<int>(finger) + side;
}
constexpr int UpperArmTwistNode(Side side) { return kBoneCount + 2 * kFingerCount + side; }
constexpr int ForearmTwistNode(Side side) { return UpperArmTwistNode(side) + 2; }

struct FigureJoint {
  std::string name;
  int parent = -1;
  Vec3 position{0};  // In the T-pose.
};

enum class Material : std::uint8_t { kShell, kTrim, kVisor, kEyes };
inline constexpr int kMaterialCount = 4;

struct Surface {
  std::vector<Vertex> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};
using Surfaces = std::array<Surface, kMaterialCount>;

// The mannequin in its bind pose, with its mesh split by material.
struct Figure {
  std::vector<Node> nodes;
  Surfaces surfaces;
};

std::vector<FigureJoint> MakeJoints(const MannequinOptions& options);
Surfaces MakeSurfaces(const std::vector<FigureJoint>& joints, const MannequinOptions& options);
Figure MakeFigure(const MannequinOptions& options);

}  // namespace sinew::mannequin

#endif  // SINEW_TOOLS_MANNEQUIN_FIGURE_H_
