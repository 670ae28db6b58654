#include "solver/rig/shape/capsule_batch.h"

#include "solver/math/segments.h"

namespace sinew {

void ScalarOverlaps(const CapsuleBatch& batch, std::span<const Probe> probes, Overlap* overlaps) {
  for (const Probe& probe : probes) {
    Overlap deepest;
    for (int lane = 0; lane < kBodyPartCount; ++lane) {
      const auto part = static_cast<BodyPart>(lane);
      if ((probe.against & SetOf(part)) == 0) continue;
      const float depth = -Gap(probe.capsule, batch.Get(part));
      if (depth > deepest.depth) deepest = {depth, part};
    }
    *overlaps++ = deepest;
  }
}

}  // namespace sinew
