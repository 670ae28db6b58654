#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <array>
#include <map>

#include "tests/solver/rig/sketch.h"

namespace sinew::test {
namespace {

struct Family {
  const char* name;
  const char* trunk;  // Hips to head.
  const char* limbs;  // Clavicle to hand, thigh to toe, and the index finger; "%" is the side.
  std::array<const char*, 2> sides;
};

constexpr auto kFamilies = std::to_array<Family>({
    {"VRoid",
     "J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_UpperChest,J_Bip_C_Neck,J_Bip_C_Head",
     "J_Bip_%_Shoulder,J_Bip_%_UpperArm,J_Bip_%_LowerArm,J_Bip_%_Hand,J_Bip_%_UpperLeg,J_Bip_%_"
     "LowerLeg,"
     "J_Bip_%_Foot,J_Bip_%_ToeBase,J_Bip_%_Index1,J_Bip_%_Index2,J_Bip_%_Index3",
     {"L", "R"}},
    {"Mixamo",
     "mixamorig7:Hips,mixamorig7:Spine,mixamorig7:Spine1,mixamorig7:Spine2,mixamorig7:Neck,"
     "mixamorig7:Head",
     "mixamorig_%Shoulder,mixamorig%Arm,%ForeArm,%Hand,%UpLeg,%Leg,%Foot,%ToeBase,%HandIndex1,%"
     "HandIndex2,%HandIndex3",
     {"Left", "Right"}},
    {"Unreal",
     "pelvis,spine_01,spine_02,spine_03,neck_01,head",
     "clavicle_%,upperarm_%,lowerarm_%,hand_%,thigh_%,calf_%,foot_%,ball_%,index_01_%,index_02_%,"
     "index_03_%",
     {"l", "r"}},
    {"Synty",
     "Hips,Spine_01,Spine_02,Spine_03,Neck,Head",
     "Clavicle_%,Shoulder_%,Elbow_%,Hand_%,UpperLeg_%,LowerLeg_%,Ankle_%,Ball_%,IndexFinger_01_%,"
     "IndexFinger_02_%,IndexFinger_03_%",
     {"L", "R"}},
    {"Rigify",
     "DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.006",
     "DEF-shoulder.%,DEF-upper_arm.%,DEF-forearm.%,DEF-hand.%,DEF-thigh.%,DEF-shin.%,DEF-foot.%,"
     "DEF-toe.%,"
     "DEF-f_index.01.%,DEF-f_index.02.%,DEF-f_index.03.%",
     {"L", "R"}},
    {"Biped",
     "Bip001 Pelvis,Bip001 Spine,Bip001 Spine1,Bip001 Spine2,Bip001 Neck,Bip001 Head",
     "Bip001 % Clavicle,Bip001 % UpperArm,Bip001 % Forearm,Bip001 % Hand,Bip001 % Thigh,Bip001 % "
     "Calf,"
     "Bip001 % Foot,Bip001 % Toe0,Bip001 % Finger1,Bip001 % Finger11,Bip001 % Finger12",
     {"L", "R"}},
    {"CharacterCreator",
     "CC_Base_Hip,CC_Base_Waist,CC_Base_Spine01,CC_Base_Spine02,CC_Base_NeckTwist01,CC_Base_Head",
     "CC_Base_%_Clavicle,CC_Base_%_Upperarm,CC_Base_%_Forearm,CC_Base_%_Hand,CC_Base_%_Thigh,CC_"
     "Base_%_Calf,"
     "CC_Base_%_Foot,CC_Base_%_ToeBase,CC_Base_%_Index1,CC_Base_%_Index2,CC_Base_%_Index3",
     {"L", "R"}},
    {"Daz",
     "hip,abdomenLower,chestLower,chestUpper,neckLower,head",
     "%Collar,%ShldrBend,%ForearmBend,%Hand,%ThighBend,%Shin,%Foot,%Toe,%Index1,%Index2,%Index3",
     {"l", "r"}},
    {"Cmu",
     "root,lowerback,upperback,thorax,lowerneck,head",
     "%clavicle,%humerus,%radius,%wrist,%femur,%tibia,%foot,%toes,%index1,%index2,%index3",
     {"l", "r"}},
    {"Unreal5",
     "pelvis,spine_01,spine_03,spine_05,neck_01,head",
     "clavicle_%,upperarm_%,lowerarm_%,hand_%,thigh_%,calf_%,foot_%,ball_%,index_01_%,index_02_%,"
     "index_03_%",
     {"l", "r"}},
    {"AutoRigPro",
     "root.x,spine_01.x,spine_02.x,spine_03.x,neck.x,head.x",
     "shoulder.%,arm_stretch.%,forearm_stretch.%,hand.%,thigh_stretch.%,leg_stretch.%,foot.%,"
     "toes_01.%,c_index1.%,c_index2.%,c_index3.%",
     {"l", "r"}},
    {"MakeHuman",
     "root,spine04,spine02,spine01,neck01,head",
     "clavicle.%,upperarm01.%,lowerarm01.%,wrist.%,upperleg01.%,lowerleg01.%,foot.%,toe1-1.%,"
     "finger2-1.%,finger2-2.%,finger2-3.%",
     {"L", "R"}},
    {"Genesis9",
     "hip,spine1,spine3,spine4,neck1,head",
     "%_shoulder,%_upperarm,%_forearm,%_hand,%_thigh,%_shin,%_foot,%_toes,%_index1,%_index2,%_"
     "index3",
     {"l", "r"}},
    {"HumanIk",
     "Hips,Spine,Spine1,Spine2,Neck,Head",
     "%Shoulder,%Arm,%ForeArm,%Hand,%UpLeg,%Leg,%Foot,%ToeBase,%HandIndex1,%HandIndex2,%HandIndex3",
     {"Left", "Right"}},
    {"UnityTrunkWithHumanIkLimbs",
     "Hips,Spine,Chest,UpperChest,Neck,Head",
     "%Shoulder,%Arm,%ForeArm,%Hand,%UpLeg,%Leg,%Foot,%Toes,%HandIndex1,%HandIndex2,%HandIndex3",
     {"Left", "Right"}},
    {"Godot",
     "Hips,Spine,Chest,UpperChest,Neck,Head",
     "%Shoulder,%UpperArm,%LowerArm,%Hand,%UpperLeg,%LowerLeg,%Foot,%Toes,%IndexProximal,"
     "%IndexIntermediate,%IndexDistal",
     {"Left", "Right"}},
    {"VrChat",
     "Hips,Spine,Chest,Upper Chest,Neck,Head",
     "% shoulder,% arm,% elbow,% wrist,% leg,% knee,% ankle,% toe,IndexFinger1_%,IndexFinger2_%,"
     "IndexFinger3_%",
     {"Left", "Right"}},
    {"Smpl",
     "pelvis,spine1,spine2,spine3,neck,head",
     "%_collar,%_shoulder,%_elbow,%_wrist,%_hip,%_knee,%_ankle,%_foot,%_index1,%_index2,%_index3",
     {"left", "right"}},
    {"Mmd",
     "下半身,上半身,上半身2,上半身3,首,頭",
     "%肩,%腕,%ひじ,%手首,%足,%ひざ,%足首,%足先EX,%人指１,%人指２,%人指３",
     {"左", "右"}},
});

std::map<Bone, std::string> NamesOf(const Family& family) {
  std::map<Bone, std::string> names;
  for (const absl::string_view name : absl::StrSplit(family.trunk, ',')) {
    names.emplace(kBones[names.size()], name);
  }
  const std::vector<std::string> limbs = absl::StrSplit(family.limbs, ',');
  for (const Side side : kSides) {
    for (int i = 0; i < std::ssize(limbs); ++i) {
      const Bone bone = i < 8 ? kBones[6 + 2 * i + side] : FingerBone(side, Finger::kIndex, i - 8);
      names[bone] = absl::StrReplaceAll(limbs[i], {{"%", family.sides[side]}});
    }
  }
  return names;
}

TEST(BoneNames, EveryFamilyIsFoundByItsPreset) {
  for (const Family& family : kFamilies) {
    Model model = Scrambled(MakeMannequin({.mesh = false}));
    for (const auto& [bone, name] : NamesOf(family))
      model.nodes[static_cast<int>(bone)].name = name;
    const auto rig = MustCreate(model, {.map_by_structure = false});
    for (const auto& [bone, name] : NamesOf(family)) {
      EXPECT_EQ(MappedName(*rig, bone), name) << family.name;
      EXPECT_EQ(rig->TierOf(bone), BoneTier::kPreset) << name;
    }
  }
}

Sketch& NameAs(const Family& family, const std::string& prefix, const std::string& suffix,
               Sketch& sketch) {
  const std::map<Bone, std::string> names = NamesOf(family);
  return sketch.Rename([&](const std::string& name) {
    const std::optional<Bone> bone = BoneFromName(name);
    return bone && names.contains(*bone) ? prefix + names.at(*bone) + suffix : name;
  });
}

// More bones of hair than of the body, so that no word is common to nearly all names.
void AddHair(Sketch& sketch) {
  for (int i = 0; i < 40; ++i) {
    const std::string strand = "J_Hair" + std::string(1, static_cast<char>('A' + i / 4)) + "x";
    const int column = i / 4 - 5;
    const Vec3 offset(0.02F * static_cast<float>(column), 0.15F - 0.08F * static_cast<float>(i % 4),
                      0.1F);
    sketch.Add(strand + std::to_string(i % 4),
               i % 4 == 0 ? "head" : strand + std::to_string(i % 4 - 1),
               sketch.At("head") + offset);
  }
}

TEST(BoneNames, ACharactersNameOnTheBodyAloneIsIgnored) {
  for (const auto& [prefix, suffix] : {std::pair("Character1_", ""), std::pair("", "_Hero")}) {
    for (const Family& family : kFamilies) {
      if (std::string_view(family.name) == "Mixamo") continue;  // Its prefix is a namespace.
      Sketch sketch;
      AddHair(sketch.RemoveFingers());
      const auto rig = MustCreate(NameAs(family, prefix, suffix, sketch).Build());
      for (const Bone bone : {Bone::kHips, Bone::kChest, Bone::kForearmL, Bone::kFootR}) {
        EXPECT_EQ(MappedName(*rig, bone), prefix + NamesOf(family)[bone] + suffix);
        EXPECT_EQ(rig->TierOf(bone), BoneTier::kPreset) << family.name << prefix << suffix;
      }
    }
  }
}

// What one rigger does and another does not.
class Variation {
 public:
  explicit Variation(int seed) : random_(seed) {}

  bool Chance(unsigned one_in) { return random_() % one_in == 0; }
  float Between(float least, float most) {
    return std::uniform_real_distribution(least, most)(random_);
  }

  // From stubby to lanky, with the limbs bent a little either way.
  void Reshape(Sketch& sketch) {
    const float shorter = Between(-0.05F, 0.2F);
    const float wider = Between(-0.03F, 0.08F);
    const Vec3 knee(0, shorter, Between(-0.04F, 0.015F));
    const Vec3 elbow(0, 0, Between(-0.01F, 0.03F));
    for (const auto& [side, out] : {std::pair<std::string, float>("_l", -1), {"_r", 1}}) {
      sketch.Move("lower_leg" + side, knee).Move("foot" + side, {0, shorter, -knee.z});
      sketch.Move("upper_leg" + side, {out * wider, 0, 0})
          .Move("upper_arm" + side, {out * wider, 0, 0});
      sketch.Move("forearm" + side, elbow).Move("hand" + side, -elbow);
    }
    sketch.Move("hips", {0, -2 * shorter, 0});
  }

  // Twist bones as leaves or in the chain, each limb in its own way, and targets for IK.
  void AddHelpers(Sketch& sketch) {
    sketch.InsertAbove("hips", "Root_Motion", Vec3(0));
    for (const Bone end : {Bone::kForearmL, Bone::kForearmR, Bone::kHandL, Bone::kHandR,
                           Bone::kLowerLegL, Bone::kLowerLegR}) {
      const std::string name(BoneName(end));
      const std::string start(BoneName(ParentBone(end).value()));
      const Vec3 place = glm::mix(sketch.At(start), sketch.At(name), Between(0.3F, 0.7F));
      if (Chance(3)) {
        sketch.Add("twist_" + start, start, place);
      } else if (Chance(2)) {
        sketch.InsertAbove(name, "twist_" + start, place);
      }
    }
    if (Chance(2)) AddHair(sketch);
  }

  // Further bones anywhere in the spine and neck. Returns the one that carries the shoulders.
  std::string LengthenSpine(Sketch& sketch) {
    const auto halve = [&](const std::string& from, const std::string& to,
                           const std::string& name) {
      sketch.InsertAbove(to, name, 0.5F * (sketch.At(from) + sketch.At(to)));
    };
    if (Chance(3)) halve("spine", "chest", "belly");
    if (Chance(3)) halve("chest", "upper_chest", "ribs");
    if (Chance(3)) halve("neck", "head", "throat");
    if (!Chance(3)) return "upper_chest";
    halve("upper_chest", "neck", "yoke");
    sketch.Reparent("shoulder_l", "yoke").Reparent("shoulder_r", "yoke");
    return "yoke";
  }

  Node Armature() {
    const Quat facing = Turned(90.0F * static_cast<float>(random_() % 4), {0, 1, 0});
    return {.name = "Scene", .rotation = Turned(Chance(3) ? 90 : 0, {1, 0, 0}) * facing};
  }

 private:
  std::mt19937 random_;
};

TEST(BoneMapProperty, EveryFamilyIsMappedWhateverItsBuildHelpersAndFacing) {
  for (int seed = 0; seed < 8 * std::ssize(kFamilies); ++seed) {
    const Family& family = kFamilies[seed % kFamilies.size()];
    Variation vary(seed);
    Sketch sketch({.arm_droop = vary.Between(0, 1.3F)});
    sketch.RemoveFingers().Remove("eye").Remove("jaw");
    vary.Reshape(sketch);
    const std::string carrier = vary.LengthenSpine(sketch);
    vary.AddHelpers(sketch);
    const bool has_toes = !vary.Chance(3);
    if (!has_toes) sketch.Remove("toe");
    const std::string prefix = vary.Chance(2) ? "" : "Char2_";
    Model model = NameAs(family, prefix, "", sketch).Build(vary.Armature());
    if (vary.Chance(2)) model = WithBlockySkin(model);

    std::map<Bone, std::string> expected = NamesOf(family);
    for (auto& [bone, name] : expected) name.insert(0, prefix);
    if (carrier != "upper_chest") expected[Bone::kUpperChest] = carrier;
    if (!has_toes) expected[Bone::kToeL] = expected[Bone::kToeR] = "";
    const auto rig = MustCreate(model);
    for (const auto& [bone, name] : expected) {
      // Any bone in the middle of a long spine is as good a chest as another.
      if (bone > Bone::kToeR || bone == Bone::kChest) continue;
      EXPECT_EQ(MappedName(*rig, bone), name) << family.name << ", seed " << seed;
    }
    EXPECT_TRUE(rig->NodeOf(Bone::kChest)) << family.name << ", seed " << seed;
  }
}

TEST(BoneMapProperty, ANamelessFigureIsMappedWhateverItsBuildAndFacing) {
  for (int seed = 0; seed < 100; ++seed) {
    Variation vary(seed);
    Sketch sketch({.arm_droop = vary.Between(0, 1.3F)});
    sketch.RemoveFingers().Remove("eye").Remove("jaw");
    vary.Reshape(sketch);
    const std::string carrier = vary.LengthenSpine(sketch);
    const Node armature = vary.Armature();
    Model model = WithBlockySkin(sketch.Build(armature));
    AddSkinBox(model, "head", armature.rotation * (sketch.At("head") + Vec3(0, 0.1F, 0)),
               Vec3(0.1F));
    const auto rig = MustCreate(Scrambled(model));
    for (const Bone bone : kBones) {
      if (bone > Bone::kToeR || bone == Bone::kChest) continue;
      const std::string name = bone == Bone::kUpperChest ? carrier : std::string(BoneName(bone));
      EXPECT_EQ(rig->NodeOf(bone), NodeNamed(model, name)) << name << ", seed " << seed;
    }
  }
}

}  // namespace
}  // namespace sinew::test
