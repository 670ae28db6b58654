#include <gtest/gtest.h>

#include <algorithm>

#include "solver/rig/measured_rig.h"
#include "tests/solver/rig/sketch.h"

namespace sinew::test {
namespace {

TEST(Drive, BonesThatHangOutsideTheirLimbsFollowThem) {
  Sketch feet;
  feet.InsertAbove("hips", "root", Vec3(0)).Reparent("foot_l", "root").Reparent("foot_r", "root");
  feet.Reparent("upper_leg_l", "root").Reparent("upper_leg_r", "root");
  EXPECT_LT(DriveError(feet.Build()), kExact);

  Sketch biped;
  biped.Reparent("upper_leg_l", "spine").Reparent("upper_leg_r", "spine");
  biped.Reparent("shoulder_l", "neck").Reparent("shoulder_r", "neck");
  EXPECT_LT(DriveError(biped.Build()), kExact);

  Sketch siblings;
  siblings.InsertAbove("hips", "centre", {0, 0.7F, 0}).Reparent("spine", "centre");
  EXPECT_LT(DriveError(siblings.Build()), kExact);
}

TEST(Drive, OnlyTheHipsOfAnOrdinaryRigTranslate) {
  const auto rig = MustCreate(MakeMannequin({.twist_bones = true}));
  EXPECT_EQ(rig->joints().size(), kBoneCount + 4);
  for (const Joint& joint : rig->joints())
    EXPECT_EQ(joint.translates, joint.bone == Bone::kHips) << joint.name;
}

TEST(Drive, MirroredAndUnevenlyScaledArmaturesAreExact) {
  const Model mirrored = Sketch().Build({.name = "armature", .scale = {-1, 1, 1}});
  EXPECT_EQ(MappedName(*MustCreate(mirrored), Bone::kHandL), "hand_r");
  EXPECT_LT(DriveError(mirrored), kExact);
  EXPECT_LT(DriveError(Sketch().Build({.name = "armature", .scale = {1.1F, 0.9F, 1}})), kExact);
}

TEST(Drive, RigsWithoutOptionalBonesAreExact) {
  Sketch sketch;
  for (const char* name :
       {"upper_chest", "neck", "shoulder", "toe", "chest", "hand", "spine", "foot"}) {
    const Model model = sketch.Remove(name).Build();
    EXPECT_LT(DriveError(model), kExact) << "without " << name;
  }
}

TEST(Drive, ATwinThatHoldsTheSkinMovesWithItsBone) {
  Model model = MakeMannequin();
  const int thigh = static_cast<int>(Bone::kUpperLegL);
  const int twin = static_cast<int>(model.nodes.size());
  model.nodes.push_back(model.nodes[thigh]);
  model.nodes.back().name = "deformer";
  for (Vertex& vertex : model.vertices) std::ranges::replace(vertex.nodes, thigh, twin);
  const auto rig = MustCreate(model);
  RoleAngles angles{};
  angles[Bone::kUpperLegL][Role::kForward] = 1;
  const std::vector<glm::mat4> rendered = Render(*rig, PoseFromRoles(*rig, angles));
  EXPECT_LT(glm::distance(rendered[twin][1], rendered[thigh][1]), 1e-5F);
  EXPECT_GT(DegreesBetween(Vec3(rendered[twin][1]), {0, 1, 0}), 50);
}

TEST(Drive, DoublesOfALegFollowItThoughTheToeHangsFromThem) {
  Sketch sketch;
  std::string parent = "hips";
  for (const std::string bone : {"upper_leg_l", "lower_leg_l", "foot_l"}) {
    sketch.Add("double_" + bone, parent, sketch.At(bone));
    parent = "double_" + bone;
  }
  Model model = sketch.Reparent("toe_l", parent).Build();
  const Model skinned = MakeMannequin();
  model.vertices = skinned.vertices;
  for (Vertex& vertex : model.vertices) {
    for (auto& node : vertex.nodes) {
      if (node < 0) continue;
      const std::string& name = skinned.nodes[node].name;
      const bool is_doubled = name == "upper_leg_l" || name == "lower_leg_l" || name == "foot_l";
      node = NodeNamed(model, is_doubled ? "double_" + name : name);
    }
  }
  RigOptions options;
  for (const Bone bone : {Bone::kUpperLegL, Bone::kLowerLegL, Bone::kFootL, Bone::kToeL}) {
    options.bone_overrides[bone] = BoneName(bone);
  }
  const auto rig = MustCreate(model, options);
  RoleAngles angles{};
  angles[Bone::kUpperLegL][Role::kForward] = 1;
  const std::vector<glm::mat4> rendered = Render(*rig, PoseFromRoles(*rig, angles));
  EXPECT_LT(glm::distance(Vec3(rendered[NodeNamed(model, parent)][3]),
                          PlaceOf(*rig, rendered, Bone::kFootL)),
            kExact);
}

TEST(Drive, ARootThatHoldsSkinMovesWithTheHips) {
  Model model = MakeMannequin();
  for (Node& node : model.nodes) ++node.parent;
  model.nodes.insert(model.nodes.begin(), {.name = "body", .is_joint = true});
  for (Vertex& vertex : model.vertices) {
    for (int& node : vertex.nodes) node += node == 0 ? 0 : 1;
  }
  const auto rig = MustCreate(model);
  EXPECT_EQ(rig->joints()[0].name, "body");
  EXPECT_EQ(rig->joints()[1].bone, Bone::kHips);
  EXPECT_LT(DegreesBetween(SegmentTo(*rig, Render(*rig, BindPose(*rig)), Bone::kFootL), {0, -1, 0}),
            5);
  EXPECT_LT(DriveError(model), kExact);
}

TEST(Drive, DeformingBonesThatHangFromAControlRigAreDriven) {
  Sketch sketch;
  sketch.Rename([](const std::string& name) { return "DEF-" + name; });
  sketch.InsertAbove("DEF-hips", "root", Vec3(0)).Add("hips", "root", {0, 1, 0.2F});
  for (const std::string bone : {"chest", "head", "shoulder_l", "shoulder_r"}) {
    sketch.Add("ORG-" + bone, bone == "chest" ? "hips" : "ORG-chest", sketch.At("DEF-" + bone));
  }
  for (const std::string side : {"_l", "_r"}) {
    sketch.Reparent("DEF-upper_arm" + side, "ORG-shoulder" + side)
        .Reparent("DEF-upper_leg" + side, "hips");
  }
  Model model =
      sketch.Add("DEF-chin", "ORG-head", sketch.At("DEF-neck") + Vec3(0, 0.03F, -0.08F)).Build();
  const int chin = NodeNamed(model, "DEF-chin");
  model.vertices.push_back({sketch.At("DEF-chin"), {chin}, {1}});
  const auto rig = MustCreate(model);
  for (const Bone bone : kBones)
    EXPECT_EQ(MappedName(*rig, bone), "DEF-" + std::string(BoneName(bone)));
  EXPECT_LT(DriveError(model), kExact);
  RoleAngles angles{};
  angles[Bone::kHead][Role::kTurn] = 1;
  const std::vector<glm::mat4> rendered = Render(*rig, PoseFromRoles(*rig, angles));
  EXPECT_LT(glm::distance(rendered[chin][0], rendered[*rig->NodeOf(Bone::kHead)][0]), 1e-5F);
}

TEST(Drive, ATwistBoneTakesItsShareOfTheHandsRoll) {
  Sketch sketch;
  sketch.Add("lowerarm_twist_01_l", "forearm_l",
             glm::mix(sketch.At("forearm_l"), sketch.At("hand_l"), 0.75F));
  const Model model = sketch.Build();
  const auto rig = MustCreate(model);
  BodyPose body{.position = rig->t_pose()};
  body.hand_roll[kLeft] = glm::radians(200.0F);
  Pose pose;
  WriteRigPose(rig->measured(), body, {}, 1, pose);
  const Vec3 up(Render(*rig, pose)[NodeNamed(model, "lowerarm_twist_01_l")][1]);
  EXPECT_LT(DegreesBetween(up, Turned(150, {1, 0, 0}) * Vec3(0, 1, 0)), 0.1F);
}

TEST(Drive, TwistBonesThatAreLeavesOnOneSideAndInTheChainOnTheOtherTwistAlike) {
  for (const Bone left : {Bone::kUpperArmL, Bone::kForearmL, Bone::kUpperLegL}) {
    const auto name = [&](Side side, int down) {
      return std::string(BoneName(kBones[static_cast<int>(OnSide(left, side)) + 2 * down]));
    };
    Sketch sketch;
    const auto middle = [&](Side side) {
      return 0.5F * (sketch.At(name(side, 0)) + sketch.At(name(side, 1)));
    };
    sketch.Add("twist_l", name(kLeft, 0), middle(kLeft));
    const Model model = sketch.InsertAbove(name(kRight, 1), "twist_r", middle(kRight)).Build();
    const auto rig = MustCreate(model);
    const Vec3 along = left == Bone::kUpperLegL ? Vec3(0, 1, 0) : Vec3(1, 0, 0);
    NormalisedPose pose;
    for (const Side side : kSides) {
      pose.rotations[OnSide(left == Bone::kForearmL ? Bone::kHandL : left, side)] =
          Turned(60, along);
    }
    const std::vector<glm::mat4> rendered = Render(*rig, pose);
    const auto twist = [&](const std::string& node, Side side) {
      return DegreesBetween(Vec3(rendered[NodeNamed(model, node)][2]),
                            Vec3(rendered[NodeNamed(model, name(side, 0))][2]));
    };
    EXPECT_GT(twist("twist_l", kLeft), 10) << BoneName(left);
    EXPECT_NEAR(twist("twist_r", kRight), twist("twist_l", kLeft), 0.1F) << BoneName(left);
    EXPECT_LT(DriveError(model), kExact);
  }
}

}  // namespace
}  // namespace sinew::test
