#include "solver/rig/bent_stance.h"

#include <algorithm>
#include <array>

#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/limb.h"

namespace sinew {
namespace {

constexpr float kHighAnkle = 0.2F;  // In leg lengths. A person's is 0.1, and 0.18 in high heels.
constexpr float kLeastStanceBend = Degrees(28);  // Less is a modeller's hint of where the knee is.
constexpr float kMostStanceTilt = Degrees(30);   // Of the line from hip to ankle; more is a stride.
constexpr float kMostUnlikeBend = Degrees(10);   // Between the knees; more is a pose.
constexpr float kLeastHockOffset = 0.08F;  // In shin lengths; nearer the line is a twist bone.

bool HasHock(const Skeleton& skeleton, int knee, int ankle) {
  return std::ranges::any_of(skeleton.Between(knee, ankle), [&](int node) {
    return measure::DistanceToSegment(skeleton.Position(knee), skeleton.Position(ankle),
                                      skeleton.Position(node)) >
           kLeastHockOffset * skeleton.Distance(knee, ankle);
  });
}

}  // namespace

float MeasureStanceDrop(const Skeleton& skeleton, const BoneMap& map, const JointPlaces& upright,
                        float ankle_height) {
  std::array<float, 2> bends{};
  float drop = 0;
  for (const Side side : kSides) {
    const auto [hip, knee, ankle] = LimbBones(LimbKind::kLeg, side);
    const Vec3 thigh = upright.joint[knee] - upright.joint[hip];
    const Vec3 shin = upright.joint[ankle] - upright.joint[knee];
    const float length = glm::length(thigh) + glm::length(shin);
    bends[side] = measure::Angle(thigh, shin);
    const bool is_on_toes = ankle_height > kHighAnkle * length && bends[side] > kLeastStanceBend;
    const bool is_under_hip = measure::Angle(thigh + shin, -kUp) < kMostStanceTilt;
    const bool knee_is_ahead = glm::cross(shin, thigh).x > 0;
    if (!is_under_hip || !knee_is_ahead) return 0;
    if (!is_on_toes && !HasHock(skeleton, map[knee], map[ankle])) return 0;
    drop += 0.5F * (length + thigh.y + shin.y);
  }
  return std::abs(bends[kLeft] - bends[kRight]) < kMostUnlikeBend ? drop : 0;
}

}  // namespace sinew
