#include "solver/rig/bone_map/presets.h"

#include <absl/strings/str_split.h>

#include <array>
#include <set>

namespace sinew {
namespace {

// clang-format off
constexpr auto kPresets = std::to_array<NamePreset>({
    {"canonical, VRoid", "hips spine chest upperchest neck head",
     "shoulder upperarm forearm|lowerarm hand", "upperleg lowerleg foot toe|toes|toebase",
     "eye|faceeye jaw", "thumb# index# middle# ring# little#", "1 2 3"},
    {"VRM 0.x, Unity", "hips spine chest upperchest neck head",
     "shoulder upperarm lowerarm hand", "upperleg lowerleg foot toes",
     "eye jaw", "thumb# index# middle# ring# little#", "proximal intermediate distal"},
    {"VRM 1.0, Godot", "hips spine chest upperchest neck head",
     "shoulder upperarm lowerarm hand", "upperleg lowerleg foot toes",
     "eye jaw", "thumb# index# middle# ring# little#", "proximal intermediate distal",
     "metacarpal proximal distal"},
    {"Mixamo, Ready Player Me", "hips spine spine1 spine2 neck head",
     "shoulder arm forearm hand", "upleg leg foot toebase|toe",
     "eye jaw", "handthumb# handindex# handmiddle# handring# handpinky#", "1 2 3"},
    {"Unreal", "pelvis spine1 spine2 spine3 neck1|neck head",
     "clavicle upperarm lowerarm hand", "thigh calf foot ball",
     "eye jaw", "thumb# index# middle# ring# pinky#", "1 2 3"},
    {"Unreal 5", "pelvis spine1 spine3 spine5 neck1 head",
     "clavicle upperarm lowerarm hand", "thigh calf foot ball",
     "eye|facialeye jaw|facialjaw", "thumb# index# middle# ring# pinky#", "1 2 3"},
    {"Synty", "hips spine1 spine2 spine3 neck head",
     "clavicle shoulder elbow hand", "upperleg lowerleg ankle ball",
     "eye jaw", "thumb# indexfinger# finger# - -", "1 2 3"},
    {"Rigify", "hips|spine spine1 spine2 spine3 neck|spine4 head|spine6",
     "shoulder upperarm forearm hand", "thigh shin foot toe",
     "eye jaw", "thumb# findex# fmiddle# fring# fpinky#", "1 2 3"},
    {"Auto-Rig Pro", "root spine1 spine2 spine3 neck head",
     "shoulder armstretch forearmstretch hand", "thighstretch legstretch foot toes1",
     "eye jawbone", "thumb# index# middle# ring# pinky#", "1 2 3"},
    {"Biped", "pelvis spine spine1 spine2 neck|neck1 head|head1",
     "clavicle upperarm forearm hand", "thigh calf foot toe0",
     "eye jaw|mjaw", "finger0# finger1# finger2# finger3# finger4#", "- 1 2"},
    {"Character Creator", "hip waist spine1 spine2 necktwist1 head",
     "clavicle upperarm forearm hand", "thigh calf foot toebase",
     "eye jawroot", "thumb# index# mid# ring# pinky#", "1 2 3"},
    {"Daz", "hip abdomen|abdomenlower chest|chestlower chestupper neck|necklower head",
     "collar shldr|shldrbend forearm|forearmbend hand", "thigh|thighbend shin foot toe",
     "eye lowerjaw", "thumb# index# mid# ring# pinky#", "1 2 3"},
    {"Daz Genesis 9", "hip spine1 spine3 spine4 neck1 head",
     "shoulder upperarm forearm hand", "thigh shin foot toes",
     "eye lowerjaw", "thumb# index# mid# ring# pinky#", "1 2 3"},
    {"CMU", "hips lowerback spine spine1 neck head",
     "shoulder arm forearm hand", "upleg leg foot toebase",
     "eye jaw", "- - - - -", "1 2 3"},
    {"CMU ASF", "root lowerback upperback thorax lowerneck head",
     "clavicle humerus radius wrist", "femur tibia foot toes",
     "- -", "- - - - -", "1 2 3"},
    {"MMD", "下半身 上半身 上半身2 上半身3 首 頭",
     "肩 腕 ひじ|肘 手首", "足 ひざ|膝 足首 足先ex|つま先ex|つま先",
     "目 あご|顎", "親指# 人指#|人差指# 中指# 薬指# 小指#", "1 2 3", "0 1 2"},
    {"MMD in English", "lowerbody upperbody upperbody2 upperbody3 neck head",
     "shoulder arm elbow wrist", "leg knee ankle toe",
     "eye jaw", "thumb# fore#|indexfinger# middle#|middlefinger# third#|ringfinger# "
     "little#|littlefinger#", "1 2 3", "0 1 2"},
    {"VRChat", "hips spine chest upperchest neck head",
     "shoulder arm elbow wrist|hand", "leg knee ankle|foot toe",
     "eye jaw", "thumb# indexfinger# middlefinger# ringfinger# littlefinger#", "1 2 3", "0 1 2"},
    {"Quaternius", "hips abdomen torso chest neck head",
     "shoulder upperarm lowerarm hand|wrist|palm|fist", "upperleg lowerleg foot toe",
     "eye jaw", "thumb# index# middle# ring# pinky#", "1 2 3"},
    {"MakeHuman", "root spine4 spine2 spine1 neck1 head",
     "clavicle upperarm1 lowerarm1 wrist", "upperleg1 lowerleg1 foot toe11",
     "eye jaw", "finger1# finger2# finger3# finger4# finger5#", "1 2 3"},
    {"Second Life", "pelvis torso chest - neck head",
     "collar shoulder elbow wrist", "hip knee ankle foot",
     "eye facejaw", "handthumb# handindex# handmiddle# handring# handpinky#", "1 2 3"},
    {"named for joints", "pelvis|hips spine1 spine2 spine3 neck|neck1 head",
     "clavicle|collar shoulder elbow wrist|hand", "hip knee|knee1 ankle toeball|ball|toe|foot",
     "eye|eyesmplhf jaw", "thumb# index# middle# ring# pinky#", "1 2 3"},
    {"plain words", "hips|pelvis|hip spine|waist chest upperchest neck head",
     "shoulder|clavicle upperarm|arm forearm|lowerarm hand", "thigh shin|calf|leg|lowerleg foot toe|toes",
     "eye jaw", "thumb# index# middle# ring# pinky#", "1 2 3"},
    {"Second Life, volumes alone", "pelvis belly chest - neck head",
     "clavicle upperarm lowerarm wrist|hand", "upperleg lowerleg ankle|foot foot",
     "eye facejaw", "handthumb# handindex# handmiddle# handring# handpinky#", "1 2 3"},
});
// clang-format on

}  // namespace

std::span<const NamePreset> NamePresets() { return kPresets; }

bool IsBodyStem(const std::string& stem) {
  static const std::set<std::string> kStems = [] {
    std::set<std::string> stems;
    for (const NamePreset& preset : kPresets) {
      for (const std::string_view run : {preset.trunk, preset.arm, preset.leg}) {
        stems.merge(std::set<std::string>(absl::StrSplit(std::string(run), absl::ByAnyChar(" |"))));
      }
    }
    return stems;
  }();
  return kStems.contains(stem);
}

}  // namespace sinew
