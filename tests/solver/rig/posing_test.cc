#include <gtest/gtest.h>

#include "sinew/action.h"
#include "tests/solver/rig/sketch.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

constexpr Vec3 kDown{0, -1, 0};
constexpr Vec3 kForward{0, 0, -1};
constexpr float kQuarterTurn = glm::radians(90.0F);

Vec3 OutOn(Side side) { return {side == kLeft ? -1 : 1, 0, 0}; }

// Bound with its arms at 35 degrees from its sides, with random bone axes, facing +Z.
std::shared_ptr<const Rig> OddRig() {
  std::mt19937 random(3);
  return MustCreate(Sketch({.arm_droop = glm::radians(55.0F)})
                        .RandomiseAxes(random)
                        .Build({.name = "armature", .rotation = {0, 0, 1, 0}}));
}

Vec3 SegmentWithRole(const Rig& rig, Bone bone, Role role, Bone end) {
  RoleAngles angles{};
  angles[bone][role] = kQuarterTurn;
  return SegmentTo(rig, Render(rig, PoseFromRoles(rig, angles)), end);
}

NormalisedPose ActionAt(const Rig& rig, const char* name, double seconds = 0) {
  return PoseFromAction(rig, FindAction(name).value(), seconds);
}

TEST(Roles, MeanTheSameOnBothSides) {
  const auto rig = OddRig();
  for (const Side side : kSides) {
    const auto off_by = [&](Bone left, Role role, Bone left_end, const Vec3& wanted) {
      return DegreesBetween(SegmentWithRole(*rig, OnSide(left, side), role, OnSide(left_end, side)),
                            wanted);
    };
    EXPECT_LT(off_by(Bone::kUpperArmL, Role::kSide, Bone::kForearmL, OutOn(side)), 0.1F);
    EXPECT_LT(off_by(Bone::kUpperArmL, Role::kForward, Bone::kForearmL, kForward), 0.1F);
    EXPECT_LT(off_by(Bone::kUpperArmL, Role::kTwist, Bone::kHandL, kDown), 0.1F);
    EXPECT_LT(off_by(Bone::kForearmL, Role::kBend, Bone::kHandL, kForward), 0.1F);
    EXPECT_LT(off_by(Bone::kIndex1L, Role::kBend, Bone::kIndex2L, -OutOn(side)), 0.1F);
    EXPECT_LT(off_by(Bone::kUpperLegL, Role::kForward, Bone::kLowerLegL, kForward), 0.1F);
    EXPECT_LT(off_by(Bone::kUpperLegL, Role::kSide, Bone::kLowerLegL, OutOn(side)), 0.1F);
    EXPECT_LT(off_by(Bone::kLowerLegL, Role::kBend, Bone::kFootL, -kForward), 0.1F);
    EXPECT_LT(off_by(Bone::kUpperLegL, Role::kTwist, Bone::kToeL, OutOn(side)), 35);
    EXPECT_LT(off_by(Bone::kFootL, Role::kTurn, Bone::kToeL, OutOn(side)), 35);
  }
  EXPECT_LT(
      DegreesBetween(SegmentWithRole(*rig, Bone::kSpine, Role::kBend, Bone::kChest), kForward), 15);
  EXPECT_LT(
      DegreesBetween(SegmentWithRole(*rig, Bone::kSpine, Role::kSide, Bone::kChest), OutOn(kLeft)),
      15);
}

TEST(Roles, RestSideTellsHowTheArmsWereBound) {
  for (const float droop : {0.0F, 55.0F, 90.0F}) {
    const auto rig = MustCreate(Sketch({.arm_droop = glm::radians(droop)}).Build());
    for (const Bone arm : {Bone::kUpperArmL, Bone::kUpperArmR}) {
      EXPECT_NEAR(glm::degrees(rig->axis_map()[arm][Role::kSide].rest), droop - 90, 0.05F);
      EXPECT_NEAR(rig->axis_map()[arm][Role::kForward].rest, 0, 1e-3F);
      EXPECT_NEAR(rig->axis_map()[arm][Role::kTwist].rest, 0, 1e-3F);
    }
  }
}

TEST(Roles, AnAxisIsInTheBonesOwnFrame) {
  const auto rig = OddRig();
  Pose bound;
  ApplyPose(*rig, BindPose(*rig), {}, 1, bound);
  Pose bent;
  ApplyPose(*rig, ActionAt(*rig, "bend_plus_20"), {}, 1, bent);
  for (std::size_t i = 0; i < rig->joints().size(); ++i) {
    const Joint& joint = rig->joints()[i];
    if (joint.bone != Bone::kForearmL && joint.bone != Bone::kLowerLegR) continue;
    const Quat turn =
        glm::angleAxis(glm::radians(20.0F), rig->axis_map()[*joint.bone][Role::kBend].axis);
    EXPECT_NEAR(std::abs(glm::dot(bent.rotations[i], bound.rotations[i] * turn)), 1, 1e-6F);
  }
}

TEST(Roles, OverridesReplaceSingleEntries) {
  const Model model = Sketch().Build();
  RigOptions options;
  options.axis_overrides[Bone::kForearmL][Role::kBend].axis = Vec3(0, 2, 0);
  options.axis_overrides[Bone::kUpperArmR][Role::kSide].rest = 0.0F;
  const auto rig = MustCreate(model, options);
  EXPECT_LT(
      DegreesBetween(SegmentWithRole(*rig, Bone::kForearmL, Role::kBend, Bone::kHandL), -kForward),
      0.1F);
  EXPECT_LT(
      DegreesBetween(SegmentWithRole(*rig, Bone::kHead, Role::kTurn, Bone::kHandR), OutOn(kRight)),
      0.1F);

  options.axis_overrides[Bone::kForearmL][Role::kBend].axis = Vec3(0);
  EXPECT_TRUE(IsRefused(Rig::Create(model, options), "bend for forearm_l has no direction"));
  EXPECT_TRUE(IsRefused(Rig::Create(Sketch().Remove("jaw").Build(),
                                    [] {
                                      RigOptions absent;
                                      absent.axis_overrides[Bone::kJaw][Role::kBend].rest = 1.0F;
                                      return absent;
                                    }()),
                        "that the rig lacks"));
}

TEST(Actions, StillPosesHaveTheirAngles) {
  const auto rig = OddRig();
  const std::vector<std::pair<const char*, float>> sides = {
      {"arms_down", 0}, {"a_pose", 35},       {"t_pose", 90},
      {"original", 35}, {"side_plus_20", 55}, {"side_minus_20", 15}};
  for (const auto& [name, degrees] : sides) {
    const std::vector<glm::mat4> rendered = Render(*rig, ActionAt(*rig, name));
    EXPECT_NEAR(DegreesBetween(SegmentTo(*rig, rendered, Bone::kHandL), kDown), degrees, 0.1F)
        << name;
    EXPECT_NEAR(DegreesBetween(SegmentTo(*rig, rendered, Bone::kHandR), kDown), degrees, 0.1F)
        << name;
  }
  EXPECT_TRUE(IsRefused(FindAction("dance"), "wave_hand"));
}

TEST(Actions, LoopsMoveCloseSmoothlyAndStayAboveTheFloor) {
  const auto rig = OddRig();
  for (const auto& [name, period] : {std::pair{"walk", 1.0}, {"jump", 1.6}, {"wave_hand", 2.0}}) {
    SCOPED_TRACE(name);
    EXPECT_FLOAT_EQ(FindAction(name)->period_seconds, period);
    std::vector<glm::mat4> before = Render(*rig, ActionAt(*rig, name));
    float travel = 0;
    for (int frame = 1; frame <= 110; ++frame) {
      const std::vector<glm::mat4> now = Render(*rig, ActionAt(*rig, name, period * frame / 100));
      for (const Bone bone : {Bone::kHandR, Bone::kToeL}) {
        const float step = glm::distance(PlaceOf(*rig, now, bone), PlaceOf(*rig, before, bone));
        EXPECT_LT(step, 0.2F);
        travel += step;
      }
      EXPECT_GT(PlaceOf(*rig, now, Bone::kToeL).y, rig->t_pose()[Bone::kToeL].y - 1e-3F);
      before = now;
    }
    EXPECT_GT(travel, 0.8F);
  }
}

TEST(Posing, TheOriginalPoseIsTheFilesOwn) {
  const auto rig = OddRig();
  Pose pose;
  ApplyPose(*rig, ActionAt(*rig, "original"), {}, 1, pose);
  for (std::size_t i = 0; i < rig->joints().size(); ++i) {
    const Quat& saved = rig->nodes()[rig->joints()[i].node].rotation;
    EXPECT_NEAR(std::abs(glm::dot(pose.rotations[i], saved)), 1, 1e-5F) << rig->joints()[i].name;
  }
}

TEST(Posing, AHundredThousandWritesDoNotDrift) {
  const auto rig = OddRig();
  const BoneRotation rotation{.rest_weight = 1, .twist = 0.3F, .pitch = 0.5F, .spread = 0.2F};
  NormalisedPose pose = BindPose(*rig);
  RotateBone(*rig, Bone::kUpperArmL, rotation, pose);
  const Quat first = pose.rotations[Bone::kUpperArmL];
  for (int frame = 0; frame < 100'000; ++frame) RotateBone(*rig, Bone::kUpperArmL, rotation, pose);
  EXPECT_EQ(pose.rotations[Bone::kUpperArmL], first);
  RestoreBone(*rig, Bone::kUpperArmL, pose);
  EXPECT_NEAR(
      glm::dot(pose.rotations[Bone::kUpperArmL], BindPose(*rig).rotations[Bone::kUpperArmL]), 1,
      1e-6F);
}

TEST(Posing, RestCorrectionIsWeighted) {
  const auto rig = MustCreate(Sketch().Build());
  for (const float weight : {0.0F, 0.5F, 1.0F}) {
    const Vec3 arm = RestCorrection(*rig, Bone::kUpperArmR, weight) * OutOn(kRight);
    EXPECT_NEAR(DegreesBetween(arm, kDown), 90 * (1 - weight), 0.05F);
  }
  EXPECT_EQ(RestCorrection(*rig, Bone::kHead), kNoRotation);
}

TEST(Posing, BoneRotationsComposeInOrderAboutEitherAxes) {
  const auto rig = OddRig();
  NormalisedPose pose = BindPose(*rig);
  const auto upper_arm = [&] { return SegmentTo(*rig, Render(*rig, pose), Bone::kForearmR); };
  // The twist comes before the pitch, so it leaves the direction; the spread comes after it.
  RotateBone(*rig, Bone::kUpperArmR,
             {.rest_weight = 1, .twist = 1, .pitch = kQuarterTurn, .spread = 1}, pose);
  EXPECT_LT(DegreesBetween(upper_arm(), kForward), 0.1F);

  RotateBone(*rig, Bone::kChest, {.twist = kQuarterTurn}, pose);
  RotateBone(*rig, Bone::kUpperArmR, {.rest_weight = 1, .pitch = kQuarterTurn}, pose);
  EXPECT_LT(DegreesBetween(upper_arm(), kForward), 0.1F);
  RotateBone(*rig, Bone::kUpperArmR,
             {.rest_weight = 1, .pitch = kQuarterTurn, .axes = RotationAxes::kParent}, pose);
  EXPECT_LT(DegreesBetween(upper_arm(), OutOn(kLeft)), 0.1F);
}

TEST(Posing, AMissingBonesRotationIsCarriedToHeadAndArms) {
  const auto full = MustCreate(Sketch().Build());
  const auto sparse = MustCreate(
      Sketch().Remove("chest").Remove("upper_chest").Remove("neck").Remove("shoulder").Build());
  RoleAngles angles{};
  for (const Bone bone : {Bone::kChest, Bone::kUpperChest, Bone::kNeck}) {
    angles[bone][Role::kTurn] = 0.3F;
    angles[bone][Role::kBend] = 0.1F;
  }
  angles[Bone::kShoulderL][Role::kSide] = 0.2F;
  const std::vector<glm::mat4> wanted = Render(*full, PoseFromRoles(*full, angles));
  const std::vector<glm::mat4> got = Render(*sparse, PoseFromRoles(*sparse, angles));
  for (const Bone bone : {Bone::kEyeL, Bone::kHandL, Bone::kHandR}) {
    EXPECT_LT(DegreesBetween(SegmentTo(*sparse, got, bone), SegmentTo(*full, wanted, bone)), 0.1F);
  }
}

TEST(Retargeting, KeepsDirectionsAndScalesTravelToTheLegs) {
  const auto source = OddRig();
  const auto child =
      MustCreate(Sketch().Remove("upper_chest").Build({.name = "child", .scale = Vec3(0.5F)}));
  NormalisedPose pose = ActionAt(*source, "jump", 0.35);
  pose.hips_position.x = 2;
  const std::vector<glm::mat4> wanted = Render(*source, pose);
  const std::vector<glm::mat4> got = Render(*child, Retarget(pose, source->t_pose(), *child));
  for (const Bone bone : {Bone::kForearmL, Bone::kHandR, Bone::kLowerLegL, Bone::kFootR}) {
    EXPECT_LT(DegreesBetween(SegmentTo(*child, got, bone), SegmentTo(*source, wanted, bone)), 0.1F);
  }
  EXPECT_LT(glm::distance(PlaceOf(*child, got, Bone::kToeL),
                          0.5F * PlaceOf(*source, wanted, Bone::kToeL)),
            1e-3F);
}

}  // namespace
}  // namespace sinew::test
