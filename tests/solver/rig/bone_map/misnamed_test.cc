// Names that a preset knows, on other bones than it means by them.

#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include <map>

#include "tests/solver/rig/sketch.h"

namespace sinew::test {
namespace {

Sketch Renamed(Sketch sketch, const std::map<std::string, std::string>& replacements) {
  return sketch.Rename(
      [&](const std::string& name) { return absl::StrReplaceAll(name, replacements); });
}

TEST(Misnamed, ARootOnTheFloorIsNotTheHips) {
  const auto rig = MustCreate(Renamed(Sketch(), {{"hips", "lower_torso"}}).Build({.name = "Root"}));
  EXPECT_EQ(MappedName(*rig, Bone::kHips), "lower_torso");
}

TEST(Misnamed, AShoulderAndAnArmMayBeTheWholeArm) {
  const Sketch sketch =
      Renamed(Sketch().Remove("shoulder"), {{"upper_arm", "shoulder"}, {"forearm", "arm"}});
  const auto rig = MustCreate(sketch.Build());
  EXPECT_EQ(MappedName(*rig, Bone::kUpperArmR), "shoulder_r");
  EXPECT_EQ(MappedName(*rig, Bone::kForearmR), "arm_r");
}

TEST(Misnamed, AKneeIsNeverAtTheHip) {
  Sketch sketch;
  for (const std::string side : {"_l", "_r"}) {
    sketch.InsertAbove("upper_leg" + side, "thigh" + side,
                       sketch.At("upper_leg" + side) + Vec3(0, 0.07F, 0));
  }
  const auto rig = MustCreate(Renamed(sketch, {{"upper_leg", "leg"}, {"lower_leg", "b"}}).Build());
  EXPECT_EQ(MappedName(*rig, Bone::kUpperLegL), "leg_l");
  EXPECT_EQ(MappedName(*rig, Bone::kLowerLegL), "b_l");
}

TEST(Misnamed, VolumesBesideALimbAreNotItsBones) {
  const std::map<std::string, std::string> joints = {
      {"shoulder", "collar"}, {"upper_arm", "shoulder"}, {"forearm", "elbow"}, {"hand", "wrist"},
      {"upper_leg", "hip"},   {"lower_leg", "knee"},     {"foot", "ankle"}};
  Sketch sketch = Renamed(Sketch(), joints);
  for (const auto& [volume, joint] : joints) {
    for (const std::string side : {"_l", "_r"}) {
      if (volume != "shoulder")
        sketch.Add(volume + side, joint + side, sketch.At(joint + side) * 1.02F);
    }
  }
  const auto rig = MustCreate(sketch.Build());
  EXPECT_EQ(MappedName(*rig, Bone::kForearmL), "elbow_l");
  EXPECT_EQ(MappedName(*rig, Bone::kLowerLegR), "knee_r");
}

TEST(Misnamed, FingersMayBeCountedFromOne) {
  const Sketch sketch = Renamed(Sketch(), {{"thumb", "finger1"},
                                           {"index", "finger2"},
                                           {"middle", "finger3"},
                                           {"ring", "finger4"},
                                           {"little", "finger5"}});
  const auto rig = MustCreate(sketch.Build());
  EXPECT_EQ(MappedName(*rig, Bone::kThumb1L), "finger1_1_l");
  EXPECT_EQ(MappedName(*rig, Bone::kLittle3R), "finger5_3_r");
}

TEST(Misnamed, MarkedHelpersDoNotHidePlainNames) {
  Sketch sketch;
  for (int i = 0; i < 12; ++i) {
    sketch.Add("DEF-helper" + std::to_string(i), "chest", sketch.At("chest"));
  }
  EXPECT_EQ(MustCreate(sketch.Build())->TierOf(Bone::kHandL), BoneTier::kPreset);
}

TEST(Misnamed, ALongSpineIsUsedToItsTop) {
  Sketch sketch;
  for (const float share : {0.3F, 0.6F}) {
    sketch.InsertAbove("neck", share < 0.5F ? "more" : "top",
                       glm::mix(sketch.At("upper_chest"), sketch.At("neck"), share));
  }
  EXPECT_EQ(MappedName(*MustCreate(sketch.Build()), Bone::kUpperChest), "top");
}

}  // namespace
}  // namespace sinew::test
