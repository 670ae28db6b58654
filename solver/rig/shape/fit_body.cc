#include "solver/math/segments.h"
#include "solver/rig/shape/shape.h"

namespace sinew {
namespace {

constexpr float kTrimmed = 0.03F;  // The share of the skin that is ignored at each extreme.
constexpr float kCovered = 0.8F;   // The share of a limb's skin that its capsule holds.
constexpr int kTrunkParts = 4;

struct SkinBox {
  explicit SkinBox(const std::vector<Vec3>& points) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto along = [axis](const Vec3& point) { return point[axis]; };
      const float low = Percentile(points, kTrimmed, along);
      const float high = Percentile(points, 1 - kTrimmed, along);
      centre[axis] = (low + high) / 2;
      half[axis] = (high - low) / 2;
    }
  }

  Vec3 centre{0};
  Vec3 half{0};
};

// Drops what is much further from a part's core than most of it, such as a cape or a plume.
std::vector<Vec3> WithoutStrays(std::vector<Vec3> points, const Capsule& core) {
  if (points.empty()) return points;
  const auto distance = [&](const Vec3& point) {
    return Length(point - NearestOnAxis(core, point));
  };
  const float furthest = 2.2F * Percentile(points, 0.5F, distance);
  std::erase_if(points, [&](const Vec3& point) { return distance(point) > furthest; });
  return points;
}

// Round about one of the T-pose's axes. `inset` is the share of the radius by which the ends are
// drawn in: 1 for a part that ends there, less for one that runs on into the next.
Capsule FitAlong(const std::vector<Vec3>& points, int axis, float inset) {
  const SkinBox box(points);
  Vec3 along(0);
  along[axis] = 1;
  const float radius = Percentile(points, kCovered, [&](const Vec3& point) {
    return Length(Perpendicular(point - box.centre, along));
  });
  const Vec3 half = along * std::max(0.0F, box.half[axis] / (1 - 2 * kTrimmed) - inset * radius);
  return {box.centre - half, box.centre + half, radius};
}

// It starts at the end nearer to the trunk, as `slim` does.
Capsule FitPart(const std::vector<Vec3>& skin, const Capsule& slim, int axis, float inset = 0.7F) {
  const std::vector<Vec3> points = WithoutStrays(skin, slim);
  if (points.size() < kFewestSkinPoints) return slim;
  Capsule fitted = FitAlong(points, axis, inset);
  if (slim.end[axis] < slim.start[axis]) std::swap(fitted.start, fitted.end);
  return fitted;
}

// An arm rolls, so its capsule is centred on its bone.
Capsule FitArm(const std::vector<Vec3>& points, Capsule slim, float covered) {
  if (points.size() < kFewestSkinPoints) return slim;
  slim.radius = Percentile(points, covered, [&](const Vec3& point) {
    return Length(Perpendicular(point - slim.start, {1, 0, 0}));
  });
  return slim;
}

// It is sized where it meets the ribs. The shoulder's bulk would hold the arm out like a wing.
Capsule FitUpperArm(std::vector<Vec3> points, const Capsule& slim) {
  const float length = std::abs(slim.end.x - slim.start.x);
  const auto near_shoulder = [&](const Vec3& point) {
    return std::abs(point.x - slim.end.x) > 0.4F * length;
  };
  if (points.size() - std::ranges::count_if(points, near_shoulder) >= kFewestSkinPoints) {
    std::erase_if(points, near_shoulder);
  }
  return FitArm(points, slim, 0.5F);
}

Capsule FitHead(const Skin& skin, const Humanoid& humanoid, float size) {
  const Vec3 middle = Lerp(humanoid.position[Bone::kHead], humanoid.eyes, 0.4F);
  const Capsule slim{middle, middle + kUp * (0.05F * size), 0.055F * size};
  const std::vector<Vec3> points =
      WithoutStrays(skin.Of({Bone::kHead, Bone::kJaw, Bone::kEyeL, Bone::kEyeR}), slim);
  if (points.size() < kFewestSkinPoints) return slim;
  const Vec3 half = SkinBox(points).half;
  const int level = half.x > half.z ? 0 : 2;
  return FitAlong(points, half[level] > 1.1F * half.y ? level : 1, 1);
}

Capsule FitHand(Side side, const Skin& skin, const Humanoid& humanoid, const HandShape& hand) {
  const Vec3 wrist = humanoid.position[OnSide(Bone::kHandL, side)];
  const Vec3 out(Outward(side) * hand.length, 0, 0);
  std::vector<Vec3> points = skin.Of({OnSide(Bone::kHandL, side)});
  bool curls = false;
  for (const Finger finger : {Finger::kIndex, Finger::kMiddle, Finger::kRing, Finger::kLittle}) {
    const std::vector<Vec3> more = skin.OfFinger(side, finger);
    points.insert(points.end(), more.begin(), more.end());
    curls = curls || !more.empty();
  }
  Capsule capsule =
      FitPart(points, {wrist + out * 0.1F, wrist + out * 0.5F, 0.07F * hand.length}, 0, 1);
  // Fingers are seldom straight.
  if (curls) capsule.end += out * -0.02F - kUp * (0.13F * hand.length);
  return capsule;
}

// A slice of the trunk lies across the body, so that a broad flat chest stays flat.
Capsule FitSlice(const std::vector<Vec3>& trunk, float height, float thickness, Capsule slim) {
  std::vector<Vec3> points = trunk;
  std::erase_if(points,
                [&](const Vec3& point) { return std::abs(point.y - height) > thickness / 2; });
  slim.start.y = slim.end.y = height;
  if (points.size() < kFewestSkinPoints) return slim;
  const SkinBox box(points);
  const int wide = box.half.x >= box.half.z ? 0 : 2;
  // Slightly fuller, for the hollows between one slice and the next.
  const float radius = std::sqrt(Square(box.half[2 - wide]) + Square(thickness) / 8);
  Vec3 half(0);
  half[wide] = std::max(0.0F, box.half[wide] - radius);
  const Vec3 centre(box.centre.x, height, box.centre.z);
  return {centre - half, centre + half, radius};
}

void FitTrunk(const Skin& skin, const Humanoid& humanoid, float size, PerPart<Capsule>& capsules) {
  const PerBone<Vec3>& joint = humanoid.position;
  const Vec3 seat = (joint[Bone::kUpperLegL] + joint[Bone::kUpperLegR]) * 0.5F;
  const Vec3 yoke = (joint[Bone::kUpperArmL] + joint[Bone::kUpperArmR]) * 0.5F;
  const float shoulder = Length(joint[Bone::kUpperArmR] - yoke);
  const std::vector<Vec3> trunk =
      WithoutStrays(skin.Of({Bone::kHips, Bone::kSpine, Bone::kChest, Bone::kUpperChest,
                             Bone::kShoulderL, Bone::kShoulderR}),
                    {seat, yoke});
  const float depth = trunk.size() < kFewestSkinPoints ? 0.1F * size : SkinBox(trunk).half.z;
  const float length = std::max(yoke.y - seat.y, 1e-3F);
  const float low = std::min(0.2F * depth / length, 0.3F);
  const float high = std::max(1 - 0.45F * depth / length, 0.6F);
  const Vec3 half(0.25F * shoulder, 0, 0);
  for (int slice = 0; slice < kTrunkParts; ++slice) {
    const float step = (high - low) / (kTrunkParts - 1);
    const Vec3 centre = Lerp(seat, yoke, low + step * static_cast<float>(slice));
    capsules.values[slice] =
        FitSlice(trunk, centre.y, step * length,
                 {centre - half, centre + half, std::min(0.06F * size, 0.35F * shoulder)});
  }
}

}  // namespace

PerPart<Capsule> FitBody(const Skin& skin, const Humanoid& humanoid,
                         const std::array<HandShape, 2>& hands) {
  const PerBone<Vec3>& joint = humanoid.position;
  // Against an adult's trunk, from the thighs' joints to the arms'.
  const float size = std::max(joint[Bone::kUpperArmL].y - joint[Bone::kUpperLegL].y, 0.01F) / 0.52F;
  PerPart<Capsule> capsules;
  FitTrunk(skin, humanoid, size, capsules);
  capsules[BodyPart::kNeck] =
      FitPart(skin.Of({Bone::kNeck}), {joint[Bone::kNeck], joint[Bone::kHead], 0.03F * size}, 1);
  capsules[BodyPart::kHead] = FitHead(skin, humanoid, size);
  for (const Side side : kSides) {
    const auto fit = [&](BodyPart part, Bone from, Bone to, float slimness) {
      const Vec3 start = joint[OnSide(from, side)];
      const Vec3 end = joint[OnSide(to, side)];
      const Capsule slim{start, end, slimness * Length(end - start)};
      const std::vector<Vec3> points = skin.Of({OnSide(from, side)});
      Capsule& capsule = capsules[OnSide(part, side)];
      if (part == BodyPart::kUpperArmL) {
        capsule = FitUpperArm(WithoutStrays(points, slim), slim);
      } else if (part == BodyPart::kForearmL) {
        capsule = FitArm(WithoutStrays(points, slim), slim, kCovered);
      } else {
        capsule = FitPart(points, slim, 1);
      }
    };
    fit(BodyPart::kThighL, Bone::kUpperLegL, Bone::kLowerLegL, 0.09F);
    fit(BodyPart::kCalfL, Bone::kLowerLegL, Bone::kFootL, 0.07F);
    fit(BodyPart::kUpperArmL, Bone::kUpperArmL, Bone::kForearmL, 0.07F);
    fit(BodyPart::kForearmL, Bone::kForearmL, Bone::kHandL, 0.06F);
    // A forearm narrows toward the wrist, where the hand's capsule takes over.
    Capsule& forearm = capsules[OnSide(BodyPart::kForearmL, side)];
    forearm.end -= NoLongerThan((forearm.end - forearm.start) * 0.3F, forearm.radius);
    capsules[OnSide(BodyPart::kHandL, side)] = FitHand(side, skin, humanoid, hands[side]);
  }
  return capsules;
}

}  // namespace sinew
