#include <gtest/gtest.h>

#include <array>

#include "sinew/solver.h"
#include "tests/solver/rig/sketch.h"

namespace sinew::test {
namespace {

// The right leg's knee, ankle and toe, under a hip at (0.09, 0.92, 0).
Sketch WithLegs(const std::array<Vec3, 3>& joints) {
  Sketch sketch;
  for (const auto& [side, out] : {std::pair<std::string, float>("_l", -1), {"_r", 1}}) {
    const std::array<std::string, 3> names = {"lower_leg" + side, "foot" + side, "toe" + side};
    for (std::size_t i = 0; i < names.size(); ++i) {
      sketch.Move(names[i], joints[i] * Vec3(out, 1, 1) - sketch.At(names[i]));
    }
  }
  return sketch;
}

// The nodes once a wearer has stood still for two seconds.
std::vector<glm::mat4> Standing(const std::shared_ptr<const Rig>& rig) {
  Solver solver(rig);
  Pose pose;
  TrackingFrame frame;
  frame.head = TrackedPose{{{0, kMannequinEyeHeight, 0}}};
  for (int i = 0; i < 180; ++i) {
    frame.time_ns += 11'111'111;
    EXPECT_EQ(solver.Solve(frame, pose), FrameFault::kNone);
  }
  return Render(*rig, pose);
}

float KneeDegrees(const Sketch& sketch) {
  return DegreesBetween(sketch.At("lower_leg_l") - sketch.At("upper_leg_l"),
                        sketch.At("foot_l") - sketch.At("lower_leg_l"));
}

float StandingKneeDegrees(const Sketch& sketch) {
  const auto rig = MustCreate(sketch.Build());
  const std::vector<glm::mat4> nodes = Standing(rig);
  return DegreesBetween(SegmentTo(*rig, nodes, Bone::kLowerLegL),
                        SegmentTo(*rig, nodes, Bone::kFootL));
}

void ExpectToStandAsModelled(const Sketch& sketch, const Model& model) {
  const auto rig = MustCreate(model);
  EXPECT_NEAR(rig->eye_height(), kMannequinEyeHeight, 0.01F);
  const std::vector<glm::mat4> nodes = Standing(rig);
  for (const Bone end : {Bone::kLowerLegL, Bone::kFootL, Bone::kToeL, Bone::kFootR}) {
    const Vec3 modelled = sketch.At(std::string(BoneName(end))) -
                          sketch.At(std::string(BoneName(ParentBone(end).value())));
    EXPECT_LT(DegreesBetween(SegmentTo(*rig, nodes, end), modelled), 20) << BoneName(end);
  }
  EXPECT_NEAR(PlaceOf(*rig, nodes, Bone::kToeL).y, 0.02F, 0.02F);
}

TEST(BentStance, LegsOnTheirToesStandAsModelled) {
  for (const float knee : {-0.1F, -0.17F, -0.24F}) {
    SCOPED_TRACE(knee);
    const Sketch sketch =
        WithLegs({{{0.09F, 0.6F, knee}, {0.09F, 0.28F, 0.09F}, {0.09F, 0.022F, -0.04F}}});
    ExpectToStandAsModelled(sketch, sketch.Build());
    ExpectToStandAsModelled(sketch, Scrambled(sketch.Build()));
    EXPECT_NEAR(StandingKneeDegrees(sketch), KneeDegrees(sketch), 15);
  }
}

TEST(BentStance, LegsWithAHockStandAsModelled) {
  Sketch sketch = WithLegs({{{0.09F, 0.6F, -0.18F}, {0.09F, 0.08F, 0}, {0.09F, 0.022F, -0.13F}}});
  sketch.InsertAbove("foot_l", "hock_l", {-0.09F, 0.33F, 0.1F});
  sketch.InsertAbove("foot_r", "hock_r", {0.09F, 0.33F, 0.1F});
  ExpectToStandAsModelled(sketch, sketch.Build());
  EXPECT_NEAR(StandingKneeDegrees(sketch), KneeDegrees(sketch), 15);
}

TEST(BentStance, APersonWhoWasSavedCrouchingStandsUp) {
  const Sketch sketch =
      WithLegs({{{0.09F, 0.5F, -0.2F}, {0.09F, 0.08F, 0}, {0.09F, 0.022F, -0.13F}}});
  EXPECT_LT(StandingKneeDegrees(sketch), KneeDegrees(sketch) - 25);
}

}  // namespace
}  // namespace sinew::test
