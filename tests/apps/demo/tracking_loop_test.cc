#include "apps/demo/tracking_loop.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tools/mannequin/motion.h"

namespace sinew::test {
namespace {

void ExpectPosesNear(const TrackingFrame& a, const TrackingFrame& b, float metres, float radians) {
  for (const auto& [one, other] :
       {std::pair(a.head, b.head), std::pair(a.hands[kLeft].wrist, b.hands[kLeft].wrist),
        std::pair(a.hands[kRight].wrist, b.hands[kRight].wrist)}) {
    EXPECT_LT(glm::distance(one->pose.position, other->pose.position), metres);
    EXPECT_LT(glm::distance(one->pose.orientation * Vec3(0, 0, 1),
                            other->pose.orientation * Vec3(0, 0, 1)),
              radians);
  }
}

TEST(TrackingLoop, PlaysTheDemosMotionsWithoutAJump) {
  for (const Motion motion : {Motion::kReach, Motion::kSwordplay, Motion::kWalk, Motion::kWave}) {
    const std::string name(MotionName(motion));
    SCOPED_TRACE(name);
    const auto loop = TrackingLoop::Read(Program("demo/" + name + ".jsonl"));
    ASSERT_TRUE(loop.ok()) << loop.status();
    const double seam = MotionSeconds(motion);
    ExpectPosesNear(loop->At(seam - 1e-4), loop->At(seam + 1e-4), 0.001F, 0.002F);
    // Only the sway differs from the motion that never repeats.
    for (int step = 0; step < 300; ++step) {
      ExpectPosesNear(loop->At(0.1 * step), GenerateTracking(motion, 0.1 * step), 0.05F, 0.1F);
    }
  }
}

TEST(TrackingLoop, RefusesASingleFrame) {
  const ScratchDir scratch;
  const auto loop = TrackingLoop::Read(WriteFile(scratch / "one.jsonl", R"({"time_ns":"1"})"));
  EXPECT_NE(loop.status().message().find("two frames"), std::string::npos) << loop.status();
}

}  // namespace
}  // namespace sinew::test
