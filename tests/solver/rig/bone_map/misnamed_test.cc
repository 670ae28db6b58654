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

// Second Life's skeleton: its volumes hold the skin, and four spare joints fold up and down.
TEST(Misnamed, VolumesWithTheirBonesNamesAndFoldedJointsAreNotTheSpine) {
  Sketch sketch =
      Renamed(Sketch().Remove("upper_chest").RemoveFingers(), {{"hips", "mPelvis"},
                                                               {"spine", "mTorso"},
                                                               {"chest", "mChest"},
                                                               {"neck", "mNeck"},
                                                               {"head", "mHead"},
                                                               {"shoulder", "mCollar"},
                                                               {"upper_arm", "mShoulder"},
                                                               {"forearm", "mElbow"},
                                                               {"hand", "mWrist"},
                                                               {"upper_leg", "mHip"},
                                                               {"lower_leg", "mKnee"},
                                                               {"foot", "mAnkle"},
                                                               {"toe", "mFoot"}});
  sketch.InsertAbove("mTorso", "mSpine1", sketch.At("mTorso"))
      .InsertAbove("mTorso", "mSpine2", sketch.At("mPelvis"))
      .InsertAbove("mChest", "mSpine3", sketch.At("mChest"))
      .InsertAbove("mChest", "mSpine4", sketch.At("mTorso"))
      .Add("mToe_l", "mFoot_l", sketch.At("mFoot_l") + Vec3(0, 0, -0.1F));
  const std::map<std::string, std::string> volumes = {
      {"PELVIS", "mPelvis"},  {"CHEST", "mChest"},    {"NECK", "mNeck"},
      {"HEAD", "mHead"},      {"L_FOOT", "mAnkle_l"}, {"R_FOOT", "mAnkle_r"},
      {"L_HAND", "mWrist_l"}, {"R_HAND", "mWrist_r"}};
  for (const auto& [volume, joint] : volumes) {
    sketch.Add(volume, joint, sketch.At(joint) + Vec3(0, 0.02F, -0.04F));
  }
  Model model = sketch.Build();
  for (const auto& [volume, joint] : volumes)
    AddSkinBox(model, volume, sketch.At(volume), Vec3(0.05F));
  const auto rig = MustCreate(model);
  const std::map<Bone, std::string> expected = {
      {Bone::kHips, "mPelvis"},   {Bone::kSpine, "mTorso"},   {Bone::kChest, "mChest"},
      {Bone::kUpperChest, ""},    {Bone::kNeck, "mNeck"},     {Bone::kHead, "mHead"},
      {Bone::kHandL, "mWrist_l"}, {Bone::kFootL, "mAnkle_l"}, {Bone::kToeL, "mFoot_l"}};
  for (const auto& [bone, name] : expected) EXPECT_EQ(MappedName(*rig, bone), name);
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

TEST(Misnamed, TheUpperChestOfALongSpineIsTheBoneThatCarriesTheShoulders) {
  for (const std::string carrier : {"upper_chest", "more", "top"}) {
    Sketch sketch;
    for (const float share : {0.3F, 0.6F}) {
      sketch.InsertAbove("neck", share < 0.5F ? "more" : "top",
                         glm::mix(sketch.At("upper_chest"), sketch.At("neck"), share));
      if (carrier == "more") break;
    }
    const Model model =
        sketch.Reparent("shoulder_l", carrier).Reparent("shoulder_r", carrier).Build();
    EXPECT_EQ(MappedName(*MustCreate(model), Bone::kUpperChest), carrier);
  }
}

}  // namespace
}  // namespace sinew::test
