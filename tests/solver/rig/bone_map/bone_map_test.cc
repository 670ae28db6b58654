#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "sinew/hierarchy.h"
#include "tests/solver/rig/sketch.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

// `rig` was made from `model` with other names, or none; each bone's node must be its namesake.
void ExpectCanonicalMap(const Rig& rig, const Model& model, Bone last = Bone::kLittle3R) {
  for (const Bone bone : kBones) {
    if (bone > last) break;
    const std::string name(BoneName(bone));
    const bool exists = std::ranges::count(model.nodes, name, &Node::name) > 0;
    const std::optional<int> node = rig.NodeOf(bone);
    EXPECT_EQ(node ? model.nodes[*node].name : "", exists ? name : "") << name;
  }
}

bool WarnsOf(const Rig& rig, const std::string& words) {
  return std::ranges::any_of(rig.warnings(), [&](const std::string& warning) {
    return warning.find(words) != std::string::npos;
  });
}

std::string OtherSide(const std::string& name) {
  if (!name.ends_with("_l") && !name.ends_with("_r")) return name;
  return name.substr(0, name.size() - 1) + (name.back() == 'l' ? 'r' : 'l');
}

TEST(BoneNames, ACharactersNameAndSerialNumbersAreIgnored) {
  const Model model = Sketch().Build();
  Model decorated = model;
  int serial = 0;
  for (Node& node : decorated.nodes)
    node.name = "Hero_" + node.name + "_0" + std::to_string(++serial);
  const auto rig = MustCreate(decorated, {.map_by_structure = false});
  ExpectCanonicalMap(*rig, model);
  EXPECT_EQ(rig->TierOf(Bone::kChest), BoneTier::kPreset);
}

TEST(BoneNames, AnEarlierTierWinsBoneByBone) {
  Sketch sketch;
  sketch.InsertAbove("head", "skull", sketch.At("head"))
      .InsertAbove("hand_l", "cuff", sketch.At("hand_l"));
  Model model = sketch.Build();
  model.declared_bones[Bone::kHead] = NodeNamed(model, "head");
  model.declared_bones[Bone::kHandL] = NodeNamed(model, "cuff");
  RigOptions options;
  options.bone_overrides[Bone::kHead] = "skull";
  const auto rig = MustCreate(model, options);
  EXPECT_EQ(MappedName(*rig, Bone::kHead), "skull");
  EXPECT_EQ(rig->TierOf(Bone::kHead), BoneTier::kOverride);
  EXPECT_EQ(MappedName(*rig, Bone::kHandL), "cuff");
  EXPECT_EQ(rig->TierOf(Bone::kHandL), BoneTier::kTable);
  EXPECT_EQ(rig->TierOf(Bone::kHandR), BoneTier::kPreset);
}

TEST(BoneNames, FingertipBonesDoNotShiftTheFingers) {
  Sketch sketch;
  sketch.Rename([](const std::string& name) {
    if (!name.starts_with("thumb") || !name.ends_with("_l")) return name;
    return "LeftHandThumb" + (name == "thumb_tip_l" ? "4" : name.substr(6, 1));
  });
  const auto rig = MustCreate(sketch.Build());
  EXPECT_EQ(MappedName(*rig, Bone::kThumb1L), "LeftHandThumb1");
  EXPECT_EQ(MappedName(*rig, Bone::kThumb2L), "LeftHandThumb2");
  EXPECT_EQ(MappedName(*rig, Bone::kThumb3L), "LeftHandThumb3");
}

TEST(BoneNames, ANumberedMetacarpalDoesNotShiftTheFingers) {
  Sketch sketch;
  sketch.Rename([](const std::string& name) {
    return absl::StrReplaceAll(
        name, {{"index_1", "index_2"}, {"index_2", "index_3"}, {"index_3", "index_4"}});
  });
  sketch.InsertAbove("index_2_l", "index_1_l", sketch.At("hand_l") + Vec3(-0.01F, 0, 0));
  const auto rig = MustCreate(sketch.Build());
  for (const Side side : kSides) {
    EXPECT_TRUE(MappedName(*rig, OnSide(Bone::kIndex1L, side)).starts_with("index_2"));
    EXPECT_TRUE(MappedName(*rig, OnSide(Bone::kIndex3L, side)).starts_with("index_4"));
  }
}

TEST(BoneNames, ATorsoOfNumberedSpinesIsMapped) {
  const Model model = MakeMannequin({.mesh = false});
  Model numbered = model;
  for (int i = 0; i < 6; ++i)
    numbered.nodes[i].name = i == 0 ? "spine" : "spine.00" + std::to_string(i);
  ExpectCanonicalMap(*MustCreate(numbered), model);
}

TEST(BoneNames, OfTwoNodesWithOneNameTheBoneIsChosen) {
  Model model = MakeMannequin();
  model.nodes.push_back({.name = "head", .has_mesh = true});
  model.nodes.push_back({.name = "Hand.L", .translation = {-0.7F, 1.4F, 0}, .is_joint = true});
  const auto rig = MustCreate(model);
  EXPECT_EQ(rig->NodeOf(Bone::kHead), static_cast<int>(Bone::kHead));
  EXPECT_EQ(rig->NodeOf(Bone::kHandL), static_cast<int>(Bone::kHandL));
}

RigOptions Anchors(const Model& model, const Model& renamed) {
  RigOptions options{.map_by_structure = false};
  for (const Bone bone : {Bone::kHandL, Bone::kHandR, Bone::kFootL, Bone::kFootR}) {
    options.bone_overrides[bone] =
        renamed.nodes[NodeNamed(model, std::string(BoneName(bone)))].name;
  }
  return options;
}

TEST(Topology, HandsAndFeetAloneGiveTheWholeBodyPastHelpersAndTwistBones) {
  Sketch sketch;
  for (const std::string side : {"_l", "_r"}) {
    const Vec3 wrist = sketch.At("hand" + side);
    sketch.InsertAbove("hand" + side, "a" + side,
                       glm::mix(sketch.At("forearm" + side), wrist, 0.55F));
    sketch.InsertAbove("hand" + side, "b" + side, wrist + Vec3(0, 0.01F, 0));
    sketch.InsertAbove("foot" + side, "c" + side, sketch.At("foot" + side) + Vec3(0, 0.02F, 0));
  }
  const Model model = sketch.Build();
  const Model nameless = Scrambled(model);
  const auto rig = MustCreate(nameless, Anchors(model, nameless));
  ExpectCanonicalMap(*rig, model, Bone::kToeR);
  EXPECT_EQ(rig->TierOf(Bone::kForearmL), BoneTier::kTopology);
  EXPECT_EQ(rig->TierOf(Bone::kHips), BoneTier::kTopology);
}

TEST(Topology, SegmentsAreNeverShorterThanTheMinimum) {
  const Model model = Sketch().Build();
  const Model nameless = Scrambled(model);
  RigOptions options = Anchors(model, nameless);
  options.min_limb_length = 0.35F;
  EXPECT_TRUE(IsRefused(Rig::Create(nameless, options), "upper_arm_l"));
}

TEST(Topology, ALimbBoneMayBeNamedOutright) {
  Sketch sketch;
  sketch.InsertAbove("hand_l", "second_elbow", sketch.At("forearm_l") + Vec3(-0.04F, 0, 0));
  const Model model = sketch.Build();
  const Model nameless = Scrambled(model);
  RigOptions options = Anchors(model, nameless);
  options.bone_overrides[Bone::kForearmL] = nameless.nodes[NodeNamed(model, "second_elbow")].name;
  const auto rig = MustCreate(nameless, options);
  EXPECT_EQ(rig->NodeOf(Bone::kForearmL), NodeNamed(model, "second_elbow"));
  EXPECT_EQ(rig->NodeOf(Bone::kUpperArmL), NodeNamed(model, "upper_arm_l"));
}

TEST(Topology, BuildingBlocksFindAncestors) {
  Sketch sketch;
  const Model model = sketch.InsertAbove("hand_l", "cuff", sketch.At("hand_l")).Build();
  const int hand = NodeNamed(model, "hand_l");
  EXPECT_EQ(NearestAncestorAtDistance(model.nodes, hand, 0.03F), NodeNamed(model, "forearm_l"));
  EXPECT_EQ(NearestAncestorAtDistance(model.nodes, hand, 10), std::nullopt);
  EXPECT_EQ(FirstAncestorWithChildren(model.nodes, hand, 3), NodeNamed(model, "upper_chest"));
  EXPECT_EQ(FirstAncestorWithChildren(model.nodes, hand, 9), std::nullopt);
  EXPECT_EQ(FirstAncestorWithChildren(model.nodes, 1000, 1), std::nullopt);
}

TEST(Structure, ANamelessFigureIsMappedDownToFingersAndEyes) {
  for (const bool mesh : {false, true}) {
    const Model model = MakeMannequin({.arm_droop = 0.7F, .twist_bones = true, .mesh = mesh});
    const auto rig = MustCreate(Scrambled(model));
    ExpectCanonicalMap(*rig, model);
    EXPECT_EQ(rig->TierOf(Bone::kHandL), BoneTier::kStructure);
  }
}

void AddStrand(Sketch& sketch, const std::string& name, std::string parent, Vec3 at,
               const Vec3& step, int count) {
  for (int i = 0; i < count; ++i, at += step) {
    sketch.Add(name + std::to_string(i), parent, at);
    parent = name + std::to_string(i);
  }
}

TEST(Structure, HairSkirtWingsAndTailAreNotTakenForLimbs) {
  Sketch sketch;
  AddStrand(sketch, "tail", "hips", {0, 0.9F, 0.1F}, {0, -0.08F, 0.1F}, 8);
  for (const float x : {-1.0F, 1.0F}) {
    const std::string side = x < 0 ? "l" : "r";
    AddStrand(sketch, "hair" + side, "head", {0.1F * x, 1.7F, 0.05F}, {0.03F * x, -0.14F, 0}, 8);
    AddStrand(sketch, "skirt" + side, "hips", {0.16F * x, 0.95F, 0}, {0.03F * x, -0.15F, 0}, 5);
    AddStrand(sketch, "wing" + side, "chest", {0.06F * x, 1.35F, 0.1F}, {0.3F * x, 0.05F, 0.1F}, 4);
  }
  const Model model = sketch.Build();
  ExpectCanonicalMap(*MustCreate(Scrambled(model)), model, Bone::kToeR);
}

// No fingers, toes or face, so that little but names shows its front.
Sketch BlockyFigure() { return Sketch().RemoveFingers().Remove("toe").Remove("eye").Remove("jaw"); }

TEST(Structure, ALeafThatCarriesTheHeadsSkinIsTheHeadAndAHatIsNot) {
  for (int kind = 0; kind < 8; ++kind) {
    Sketch sketch = BlockyFigure();
    const Vec3 head = sketch.At("head");
    if ((kind & 1) != 0) sketch.InsertAbove("head", "throat", 0.5F * (head + sketch.At("neck")));
    if ((kind & 2) != 0) sketch.Add("hat", "head", head + Vec3(0, 0.18F, 0));
    Model model = WithBlockySkin(sketch.Build());
    AddSkinBox(model, "head", head + Vec3(0, 0.09F, 0), Vec3(0.09F));
    // A collar that is wider than the head, and has more vertices.
    for (int i = 0; i < ((kind & 4) != 0 ? 3 : 1); ++i) {
      AddSkinBox(model, (kind & 1) != 0 ? "throat" : "neck", sketch.At("neck"),
                 {0.15F, 0.04F, 0.08F});
    }
    EXPECT_EQ(MustCreate(Scrambled(model))->NodeOf(Bone::kHead), NodeNamed(model, "head")) << kind;
  }
}

TEST(Structure, WhenSwitchedOffTheErrorListsCandidates) {
  const Model nameless = Scrambled(Sketch().Build());
  const auto rig = Rig::Create(nameless, {.map_by_structure = false});
  EXPECT_TRUE(IsRefused(rig, "found no hips"));
  EXPECT_TRUE(IsRefused(rig, nameless.nodes[1].name));
}

TEST(Structure, AnAnimalIsRefusedWhateverItsBonesAreCalled) {
  const Quat ahead = glm::angleAxis(glm::radians(90.0F), Vec3(1, 0, 0));
  Sketch sketch({.arm_droop = 1.5F});
  sketch.RemoveFingers().Turn("hips", glm::conjugate(ahead));
  for (const char* limb : {"upper_arm_l", "upper_arm_r", "upper_leg_l", "upper_leg_r"})
    sketch.Turn(limb, ahead);
  EXPECT_TRUE(IsRefused(Rig::Create(sketch.Build()), "not a humanoid"));
  EXPECT_TRUE(IsRefused(Rig::Create(Scrambled(sketch.Build())), "not a humanoid"));
}

TEST(MapChecks, MirroredNamesAreCorrectedWithAWarning) {
  const auto rig = MustCreate(Sketch().Rename(OtherSide).Build());
  for (const Bone bone : kBones) {
    EXPECT_EQ(MappedName(*rig, bone), OtherSide(std::string(BoneName(bone))));
  }
  EXPECT_TRUE(WarnsOf(*rig, "left and right are swapped"));
}

TEST(MapChecks, WeakGeometryDoesNotOverruleSoundNames) {
  for (int kind = 0; kind < 8; ++kind) {
    // Knees and elbows that are bent the wrong way, and feet whose blocks sit a little behind.
    Sketch sketch = BlockyFigure();
    for (const std::string side : {"_l", "_r"}) {
      sketch.Turn("lower_leg" + side, Turned(12, {1, 0, 0}));
      sketch.Turn("forearm" + side, Turned(side == "_l" ? 12 : -12, {0, 1, 0}));
    }
    // Names that no preset knows still tell the sides.
    const std::string mark = kind < 4 ? "" : "zq";
    sketch.Rename([&](const std::string& name) { return mark + name; });
    const Quat facing = Turned(90.0F * static_cast<float>(kind), {0, 1, 0});
    Model model = WithBlockySkin(sketch.Build({.name = "armature", .rotation = facing}));
    for (const std::string& foot : {mark + "foot_l", mark + "foot_r"}) {
      AddSkinBox(model, foot, facing * (sketch.At(foot) + Vec3(0, -0.04F, 0.05F)), Vec3(0.05F));
    }
    const auto rig = MustCreate(model);
    EXPECT_EQ(MappedName(*rig, Bone::kHandL), mark + "hand_l") << kind;
    EXPECT_EQ(MappedName(*rig, Bone::kFootL), mark + "foot_l") << kind;
  }
}

TEST(MapChecks, LegsSwappedByTheUserAreRefusedByName) {
  RigOptions options;
  for (const Bone bone : {Bone::kUpperLegL, Bone::kUpperLegR}) {
    options.bone_overrides[bone] = OtherSide(std::string(BoneName(bone)));
  }
  EXPECT_TRUE(IsRefused(Rig::Create(Sketch().Build(), options),
                        "swapped: upper_leg_l ('upper_leg_r') is on the character's right"));
}

TEST(MapChecks, ABrokenChainIsMendedOrRefusedByName) {
  const Model model = Sketch().Build();
  Model crossed = model;
  std::swap(crossed.nodes[NodeNamed(model, "forearm_l")].name,
            crossed.nodes[NodeNamed(model, "forearm_r")].name);
  const auto rig = MustCreate(crossed);
  ExpectCanonicalMap(*rig, model);
  EXPECT_TRUE(WarnsOf(*rig, "is not taken for forearm_l"));

  RigOptions options;
  options.bone_overrides[Bone::kUpperArmL] = "forearm_l";
  options.bone_overrides[Bone::kForearmL] = "upper_arm_l";
  EXPECT_TRUE(IsRefused(Rig::Create(model, options), "forearm_l ('upper_arm_l') lies above"));
}

TEST(MapChecks, BadOverridesAreRefused) {
  const Model model = Sketch().Build();
  RigOptions options;
  options.bone_overrides[Bone::kHead] = "noggin";
  EXPECT_TRUE(IsRefused(Rig::Create(model, options), "'noggin', but the model has no such node"));
  options.bone_overrides[Bone::kHead] = options.bone_overrides[Bone::kNeck] = "neck";
  EXPECT_TRUE(IsRefused(Rig::Create(model, options), "also given for neck"));
  EXPECT_TRUE(IsRefused(Rig::Create(model, {.min_limb_length = NAN}), "minimum limb length"));
}

}  // namespace
}  // namespace sinew::test
