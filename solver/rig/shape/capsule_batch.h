#ifndef SINEW_SOLVER_RIG_SHAPE_CAPSULE_BATCH_H_
#define SINEW_SOLVER_RIG_SHAPE_CAPSULE_BATCH_H_

// Tests capsules against all the parts of a body at once.

#include <array>
#include <cstdint>
#include <span>

#include "sinew/body_shape.h"

namespace sinew {

using PartSet = std::uint32_t;  // A bit for each BodyPart.

constexpr PartSet SetOf(BodyPart part) { return 1U << static_cast<unsigned>(part); }

// One capsule for each BodyPart, coordinate by coordinate.
struct CapsuleBatch {
  using Lanes = std::array<float, kBodyPartCount>;

  void Set(BodyPart part, const Capsule& capsule);
  Capsule Get(BodyPart part) const;

  alignas(32) std::array<Lanes, 3> start{};
  std::array<Lanes, 3> axis{};
  Lanes radius{};
};

struct Probe {
  Capsule capsule;
  PartSet against = 0;
};

struct Overlap {
  float depth = 0;  // 0 if the probe touches nothing, and `part` then means nothing.
  BodyPart part = BodyPart::kPelvis;
};

// Writes the deepest overlap of each probe.
using OverlapKernel = void (*)(const CapsuleBatch& batch, std::span<const Probe> probes,
                               Overlap* overlaps);

// With the widest vector instructions that this processor has.
OverlapKernel VectorOverlaps();

inline void CapsuleBatch::Set(BodyPart part, const Capsule& capsule) {
  const auto lane = static_cast<std::size_t>(part);
  const Vec3 along = capsule.end - capsule.start;
  start[0][lane] = capsule.start.x;
  start[1][lane] = capsule.start.y;
  start[2][lane] = capsule.start.z;
  axis[0][lane] = along.x;
  axis[1][lane] = along.y;
  axis[2][lane] = along.z;
  radius[lane] = capsule.radius;
}

inline Capsule CapsuleBatch::Get(BodyPart part) const {
  const auto lane = static_cast<std::size_t>(part);
  const Vec3 from(start[0][lane], start[1][lane], start[2][lane]);
  return {from, from + Vec3(axis[0][lane], axis[1][lane], axis[2][lane]), radius[lane]};
}

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_SHAPE_CAPSULE_BATCH_H_
