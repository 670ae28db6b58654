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

}  // namespace
}  // namespace sinew::test
