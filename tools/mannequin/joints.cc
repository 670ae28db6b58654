#include <absl/strings/str_cat.h>

#include "tools/mannequin/figure.h"

namespace sinew::mannequin {
namespace {

// A finger of the right hand, from the wrist, palm down.
struct FingerPlan {
  const char* name;
  Vec3 base;
  Vec3 direction;
  std::array<float, kJointsPerFinger> lengths;
};

constexpr std::array<FingerPlan, kFingerCount> kFingerPlans = {{
    {"thumb", {0.022F, -0.008F, -0.02F}, {0.7F, -0.2F, -0.686F}, {0.042F, 0.032F, 0.027F}},
    {"index", {0.092F, 0, -0.03F}, {1, 0, 0}, {0.042F, 0.025F, 0.022F}},
    {"middle", {0.095F, 0, -0.009F}, {1, 0, 0}, {0.046F, 0.029F, 0.023F}},
    {"ring", {0.091F, 0, 0.011F}, {1, 0, 0}, {0.043F, 0.027F, 0.022F}},
    {"little", {0.084F, 0, 0.03F}, {1, 0, 0}, {0.034F, 0.02F, 0.02F}},
}};

const char* SideSuffix(Side side) { return side == kLeft ? "_l" : "_r"; }

void PlaceFingers(Side side, std::vector<FigureJoint>& joints) {
  const Vec3 wrist = joints[NodeOf(OnSide(Bone::kHandL, side))].position;
  for (int index = 0; index < kFingerCount; ++index) {
    const FingerPlan& plan = kFingerPlans[index];
    const auto finger = static_cast<Finger>(index);
    Vec3 position = wrist + OnSide(plan.base, side);
    for (int joint = 0; joint < kJointsPerFinger; ++joint) {
      joints[NodeOf(FingerBone(side, finger, joint))].position = position;
      position += OnSide(plan.direction, side) * plan.lengths[joint];
    }
    joints[TipNode(side, finger)] = {absl::StrCat(plan.name, "_tip", SideSuffix(side)),
                                     NodeOf(FingerBone(side, finger, kJointsPerFinger - 1)),
                                     position};
  }
}

void PlaceSide(Side side, const MannequinOptions& options, std::vector<FigureJoint>& joints) {
  const auto place = [&](Bone left, const Vec3& right) {
    joints[NodeOf(OnSide(left, side))].position = OnSide(right, side);
  };
  const Vec3 elbow = kRightArmJoint + Vec3(kUpperArmLength * options.arm_length, 0, 0);
  const Vec3 wrist = elbow + Vec3(kForearmLength * options.arm_length, 0, 0);
  place(Bone::kShoulderL, {0.025F, 1.435F, 0});
  place(Bone::kUpperArmL, kRightArmJoint);
  place(Bone::kForearmL, elbow);
  place(Bone::kHandL, wrist);
  place(Bone::kUpperLegL, {0.09F, 0.92F, 0});
  place(Bone::kLowerLegL, {0.09F, 0.5F, 0});
  place(Bone::kFootL, {0.09F, 0.08F, 0});
  place(Bone::kToeL, {0.09F, 0.022F, -0.13F});
  place(Bone::kEyeL, kMidEyes + Vec3(0.032F, 0, 0));
  PlaceFingers(side, joints);
  if (!options.twist_bones) return;
  joints[UpperArmTwistNode(side)] = {absl::StrCat("upper_arm_twist", SideSuffix(side)),
                                     NodeOf(OnSide(Bone::kUpperArmL, side)),
                                     OnSide((kRightArmJoint + elbow) / 2.0F, side)};
  joints[ForearmTwistNode(side)] = {absl::StrCat("forearm_twist", SideSuffix(side)),
                                    NodeOf(OnSide(Bone::kForearmL, side)),
                                    OnSide((elbow + wrist) / 2.0F, side)};
}

}  // namespace

std::vector<FigureJoint> MakeJoints(const MannequinOptions& options) {
  std::vector<FigureJoint> joints(options.twist_bones ? ForearmTwistNode(kRight) + 1
                                                      : UpperArmTwistNode(kLeft));
  for (const Bone bone : kBones) {
    const std::optional<Bone> parent = ParentBone(bone);
    joints[NodeOf(bone)] = {std::string(BoneName(bone)), parent ? NodeOf(*parent) : -1};
  }
  joints[NodeOf(Bone::kHips)].position = kHipsJoint;
  joints[NodeOf(Bone::kSpine)].position = {0, 1.07F, 0.005F};
  joints[NodeOf(Bone::kChest)].position = kChestJoint;
  joints[NodeOf(Bone::kUpperChest)].position = {0, 1.32F, 0.01F};
  joints[NodeOf(Bone::kNeck)].position = {0, 1.49F, 0.02F};
  joints[NodeOf(Bone::kHead)].position = kHeadJoint;
  joints[NodeOf(Bone::kJaw)].position = {0, 1.6F, -0.015F};
  for (const Side side : kSides) PlaceSide(side, options, joints);
  return joints;
}

}  // namespace sinew::mannequin
