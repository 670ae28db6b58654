// The mannequin's shape: lofts around the skeleton in the T-pose.

#include "tools/mannequin/figure.h"
#include "tools/mannequin/loft.h"

namespace sinew::mannequin {
namespace {

constexpr Vec3 kUpward{0, 1, 0};

class Sculptor {
 public:
  Sculptor(const std::vector<FigureJoint>& joints, const MannequinOptions& options)
      : joints_(joints), options_(options) {}

  Surfaces Sculpt() && {
    AddTrunk();
    AddHead();
    for (const Side side : kSides) {
      AddArm(side);
      AddPalm(side);
      for (int finger = 0; finger < kFingerCount; ++finger) {
        AddFinger(side, static_cast<Finger>(finger));
      }
      AddLeg(side);
      AddFoot(side);
    }
    return std::move(surfaces_);
  }

 private:
  Surface& Of(Material material) { return surfaces_[static_cast<int>(material)]; }
  Vec3 At(Bone bone) const { return joints_[NodeOf(bone)].position; }
  Handover AtHeightOf(Bone bone, float blend) const { return {NodeOf(bone), At(bone).y, blend}; }

  void AddTrunk();
  void AddHead();
  void AddArm(Side side);
  void AddPalm(Side side);
  void AddFinger(Side side, Finger finger);
  void AddLeg(Side side);
  void AddFoot(Side side);

  const std::vector<FigureJoint>& joints_;
  const MannequinOptions& options_;
  Surfaces surfaces_;
};

// clang-format off
void Sculptor::AddTrunk() {
  Loft trunk{.handovers = {{NodeOf(Bone::kHips)}, AtHeightOf(Bone::kSpine, 0.06F),
                           AtHeightOf(Bone::kChest, 0.06F), AtHeightOf(Bone::kUpperChest, 0.06F)},
             .girth = options_.bulk, .roundness = 0.82F, .sides = 24};
  trunk.sections = {{0.835F, 0.03F, 0.04F, 0.005F},  {0.87F, 0.105F, 0.083F, 0.008F},
                    {0.93F, 0.158F, 0.104F, 0.01F},  {0.99F, 0.152F, 0.098F, 0.006F},
                    {1.04F, 0.138F, 0.089F, 0},      {1.055F, 0.12F, 0.075F, 0}};
  AddLoft(trunk, Of(Material::kShell));
  trunk.sections = {{1.03F, 0.13F, 0.083F, 0}, {1.09F, 0.124F, 0.081F, -0.002F},
                    {1.16F, 0.13F, 0.086F, -0.002F}};
  AddLoft(trunk, Of(Material::kTrim));
  trunk.sections = {{1.115F, 0.115F, 0.074F, -0.002F}, {1.13F, 0.134F, 0.09F, -0.002F},
                    {1.21F, 0.148F, 0.102F, -0.003F},  {1.3F, 0.163F, 0.112F, -0.003F},
                    {1.38F, 0.17F, 0.102F, 0.005F},    {1.44F, 0.162F, 0.074F, 0.015F},
                    {1.475F, 0.105F, 0.056F, 0.02F},   {1.5F, 0.045F, 0.04F, 0.022F}};
  AddLoft(trunk, Of(Material::kShell));
}

void Sculptor::AddHead() {
  const int head = NodeOf(Bone::kHead);
  AddLoft({.sections = {{1.46F, 0.052F, 0.052F, 0.02F}, {1.53F, 0.044F, 0.047F, 0.014F},
                        {1.61F, 0.047F, 0.05F, 0.008F}},
           .handovers = {{NodeOf(Bone::kUpperChest)}, AtHeightOf(Bone::kNeck, 0.03F),
                         AtHeightOf(Bone::kHead, 0.03F)}},
          Of(Material::kTrim));
  AddLoft({.sections = {{1.535F, 0.014F, 0.014F, -0.056F}, {1.548F, 0.038F, 0.04F, -0.043F},
                        {1.585F, 0.061F, 0.072F, -0.016F}, {1.635F, 0.074F, 0.092F, 0},
                        {1.685F, 0.078F, 0.097F, 0.004F},  {1.725F, 0.067F, 0.083F, 0.006F},
                        {1.752F, 0.042F, 0.053F, 0.008F},  {1.763F, 0.012F, 0.016F, 0.008F}},
           .handovers = {{head}}, .sides = 24},
          Of(Material::kShell));
  AddLoft({.sections = {{1.625F, 0.05F, 0.05F, -0.036F}, {1.635F, 0.07F, 0.068F, -0.029F},
                        {1.667F, 0.074F, 0.07F, -0.029F}, {1.678F, 0.055F, 0.054F, -0.036F}},
           .handovers = {{head}}, .roundness = 0.9F, .sides = 24},
          Of(Material::kVisor));
  AddEllipsoid({0, 1.615F, -0.088F}, {0.012F, 0.021F, 0.017F}, head, Of(Material::kShell));
  for (const Side side : kSides) {
    const Bone eye = OnSide(Bone::kEyeL, side);
    AddEllipsoid(At(eye) + Vec3(0, 0, -0.021F), {0.012F, 0.009F, 0.008F}, NodeOf(eye),
                 Of(Material::kEyes));
    AddEllipsoid(OnSide({0.074F, 1.645F, 0.005F}, side), {0.009F, 0.024F, 0.02F}, head,
                 Of(Material::kTrim));
  }
}

void Sculptor::AddArm(Side side) {
  const auto node = [&](Bone left) { return NodeOf(OnSide(left, side)); };
  const float elbow = kUpperArmLength * options_.arm_length;
  const float forearm = kForearmLength * options_.arm_length;
  const float wrist = elbow + forearm;
  Loft arm{.origin = At(OnSide(Bone::kUpperArmL, side)), .axis = {Outward(side), 0, 0},
           .depth_axis = kUpward, .girth = options_.bulk};
  arm.sections = {{0, 0.046F, 0.044F},              {0.2F * elbow, 0.052F, 0.05F},
                  {0.55F * elbow, 0.046F, 0.043F},  {elbow, 0.034F, 0.034F},
                  {elbow + 0.28F * forearm, 0.042F, 0.039F},
                  {elbow + 0.7F * forearm, 0.032F, 0.026F},
                  {wrist - 0.008F, 0.027F, 0.02F}};
  arm.handovers = {{node(Bone::kUpperArmL)}, {node(Bone::kForearmL), elbow, 0.04F}};
  if (options_.twist_bones) {
    arm.handovers = {{node(Bone::kUpperArmL)},
                     {UpperArmTwistNode(side), 0.4F * elbow, 0.3F * elbow},
                     arm.handovers.back(),
                     {ForearmTwistNode(side), elbow + 0.6F * forearm, 0.35F * forearm}};
  }
  AddLoft(arm, Of(Material::kShell));
  AddEllipsoid(arm.origin, Vec3(0.057F * options_.bulk), node(Bone::kUpperArmL),
               Of(Material::kTrim));
  AddEllipsoid(arm.origin + arm.axis * elbow, Vec3(0.042F * options_.bulk), node(Bone::kForearmL),
               Of(Material::kTrim));
}

void Sculptor::AddPalm(Side side) {
  const Bone hand = OnSide(Bone::kHandL, side);
  AddLoft({.origin = At(hand), .axis = {Outward(side), 0, 0}, .depth_axis = kUpward,
           .sections = {{-0.022F, 0.012F, 0.01F}, {-0.006F, 0.026F, 0.019F},
                        {0.03F, 0.036F, 0.017F, -0.002F}, {0.07F, 0.041F, 0.014F, -0.001F},
                        {0.09F, 0.04F, 0.012F}, {0.099F, 0.03F, 0.006F}},
           .handovers = {{NodeOf(hand)}}, .roundness = 0.75F, .rings_per_span = 2},
          Of(Material::kTrim));
}

void Sculptor::AddFinger(Side side, Finger finger) {
  const auto bone = [&](int joint) { return FingerBone(side, finger, joint); };
  const Vec3 base = At(bone(0));
  const Vec3 reach = joints_[TipNode(side, finger)].position - base;
  const Vec3 axis = glm::normalize(reach);
  const float second = glm::distance(base, At(bone(1)));
  const float third = glm::distance(base, At(bone(2)));
  const float tip = glm::length(reach);
  const bool thumb = finger == Finger::kThumb;
  const float root = thumb ? 0.016F : 0.0098F;
  const float radius = thumb ? 0.011F : 0.009F;
  const auto round = [](float along, float size) { return Section{along, size, size}; };
  AddLoft({.origin = base, .axis = axis,
           .depth_axis = glm::normalize(kUpward - axis * axis.y),
           .sections = {round(-0.012F, 0.7F * root), round(0, root), round(second, radius),
                        round(third, 0.92F * radius), round(tip - 0.006F, 0.82F * radius),
                        round(tip, 0.35F * radius)},
           .handovers = {{NodeOf(OnSide(Bone::kHandL, side))}, {NodeOf(bone(0)), 0, 0.01F},
                         {NodeOf(bone(1)), second, 0.008F}, {NodeOf(bone(2)), third, 0.007F}},
           .girth = finger == Finger::kLittle ? 0.9F : 1, .sides = 8},
          Of(Material::kTrim));
}

void Sculptor::AddLeg(Side side) {
  const Bone thigh = OnSide(Bone::kUpperLegL, side);
  const Bone shin = OnSide(Bone::kLowerLegL, side);
  const float knee = At(thigh).y - At(shin).y;
  AddLoft({.origin = At(thigh), .axis = -kUpward,
           .sections = {{-0.07F, 0.025F, 0.03F}, {-0.04F, 0.058F, 0.067F, 0.002F},
                        {0.02F, 0.078F, 0.086F, 0.003F}, {0.13F, 0.078F, 0.084F, -0.004F},
                        {0.3F, 0.06F, 0.064F, -0.004F}, {knee, 0.045F, 0.046F},
                        {0.54F, 0.054F, 0.059F, 0.01F}, {0.72F, 0.035F, 0.038F, 0.004F},
                        {0.82F, 0.03F, 0.033F}},
           .handovers = {{NodeOf(thigh)}, {NodeOf(shin), knee, 0.05F}}, .girth = options_.bulk},
          Of(Material::kShell));
  AddEllipsoid(At(shin), Vec3(0.056F * options_.bulk), NodeOf(shin), Of(Material::kTrim));
}

void Sculptor::AddFoot(Side side) {
  const Bone foot = OnSide(Bone::kFootL, side);
  const Bone toe = OnSide(Bone::kToeL, side);
  const auto on_floor = [](float along, float width, float height) {
    return Section{along, width, height / 2, height / 2};
  };
  AddLoft({.origin = {At(foot).x, 0, 0}, .axis = {0, 0, -1}, .depth_axis = kUpward,
           .sections = {{-0.064F, 0.014F, 0.018F, 0.028F}, on_floor(-0.045F, 0.031F, 0.075F),
                        on_floor(0.005F, 0.036F, 0.1F), on_floor(0.07F, 0.042F, 0.068F),
                        on_floor(0.13F, 0.047F, 0.044F), on_floor(0.18F, 0.037F, 0.032F),
                        {0.198F, 0.016F, 0.008F, 0.013F}},
           .handovers = {{NodeOf(foot)}, {NodeOf(toe), -At(toe).z, 0.025F}}, .roundness = 0.7F},
          Of(Material::kTrim));
  AddEllipsoid(At(foot) + Vec3(0, 0.008F, 0), Vec3(0.035F), NodeOf(foot), Of(Material::kTrim));
}
// clang-format on

}  // namespace

Surfaces MakeSurfaces(const std::vector<FigureJoint>& joints, const MannequinOptions& options) {
  return Sculptor(joints, options).Sculpt();
}

}  // namespace sinew::mannequin
