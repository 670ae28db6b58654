#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <regex>

#include "formats/import/readers/readers.h"
#include "proto/convert/convert_pose.h"
#include "sinew/import.h"
#include "sinew/joint_nodes.h"
#include "sinew/rig.h"
#include "tests/formats/import/figure.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

Model Imported(const std::string& bytes) {
  absl::StatusOr<Model> model = ImportModel(bytes);
  if (!model.ok()) throw std::runtime_error(model.status().ToString());
  return *std::move(model);
}

TEST(ImportFbx, PreRotationsGiveTheJointsOfTheSameRigAsGltf) {
  const Model fbx = Imported(FigureFbx());
  const Model gltf = Imported(FigureGltf());
  EXPECT_EQ(fbx.format, "fbx");
  EXPECT_TRUE(IsTheFigure(fbx));
  EXPECT_TRUE(IsTheFigure(gltf));
  for (const FigureJoint& joint : Figure()) {
    const float alike =
        glm::dot(NodeNamed(fbx, joint.name).rotation, NodeNamed(gltf, joint.name).rotation);
    EXPECT_NEAR(std::abs(alike), 1, 1e-5) << joint.name;
  }
  EXPECT_EQ(fbx.nodes.size(), Figure().size() + 5) << "no pivot is a node";
  EXPECT_TRUE(IsOk(Rig::Create(fbx)));
}

TEST(ImportFbx, MeshDeepUnderAScaledArmatureKeepsItsBindPose) {
  EXPECT_TRUE(IsTheFigure(Imported(FigureFbx({.blender = true}))));
}

TEST(ImportFbx, EmptyFromBlenderLandsWhereItWasPlaced) {
  const Model model = Imported(FigureFbx({.blender = true}));
  const Transform hand = SceneFromFigureJoint(FigureIndex("LeftHand"));
  const glm::mat4 grip = SceneFromNode(model, "Grip") * model.metres_per_unit;
  EXPECT_TRUE(IsWithin(0.001F, grip[3], hand * Vec3(0.1F, 0, 0)));
  EXPECT_TRUE(IsWithin(0.001F, grip * glm::vec4(0, 1, 0, 0), hand.orientation * Vec3(0, 1, 0)));
}

TEST(ImportFbx, GeometricOffsetMovesTheMeshButNotItsNode) {
  const Model model = Imported(FigureFbx());
  const Transform head = SceneFromFigureJoint(FigureIndex("Head"));
  EXPECT_TRUE(IsWithin(0.1F, SceneFromNode(model, "Hat")[3], head.position * 100.0F));
  const auto corner = std::ranges::find_if(model.vertices, [&](const Vertex& vertex) {
    return model.nodes[vertex.nodes[0]].name == "Hat";
  });
  ASSERT_NE(corner, model.vertices.end());
  EXPECT_TRUE(IsWithin(0.1F, corner->position, head * Vec3(0, 0.2F, 0) * 100.0F));
}

TEST(ImportFbx, MeshWithTheNameOfABoneDoesNotTakeItsWeights) {
  const Model model = Imported(absl::StrReplaceAll(FigureFbx(), {{"Model::Body", "Model::Head"}}));
  const Vertex& on_head = model.vertices.at(0);
  EXPECT_TRUE(model.nodes[on_head.nodes[0]].is_joint);
  EXPECT_FALSE(model.nodes[on_head.nodes[0]].has_mesh);
  EXPECT_TRUE(IsWithin(0.1F, on_head.position, SkinCorner(0) * 100.0F));
}

TEST(ImportFbx, BonesOfOneNameInOneSkinKeepTheirOwnWeights) {
  Model model = Imported(absl::StrReplaceAll(
      FigureFbx(), {{"Model::LeftHand", "Model::Tip"}, {"Model::RightFoot", "Model::Tip"}}));
  for (Node& node : model.nodes) {
    if (node.name != "Tip") continue;
    node.name = model.nodes[node.parent].name == "RightLeg" ? "RightFoot" : "LeftHand";
  }
  EXPECT_TRUE(IsTheFigure(model));
}

TEST(ImportFbx, ASkinThatListsABoneTwiceLoads) {
  EXPECT_TRUE(IsOk(Rig::Create(Imported(FigureFbx({.repeats_cluster = true})))));
}

TEST(ImportFbx, ALayoutTellsApartTheJointsOfArmaturesThatShareNames) {
  Model model = Imported(FigureFbx({.coat = true}));
  for (const char* second : {"Coat", "Armature"}) {
    std::ranges::find(model.nodes, "Coat", &Node::name)->name = second;
    const auto rig = Rig::Create(model).value();
    v1::Layout layout;
    WriteJoints(*rig, {}, layout);
    EXPECT_EQ(std::ranges::count(layout.joints(), "LeftHand", &v1::Joint::name), 2);
    std::vector<int> driven;
    for (const Joint& joint : rig->joints()) driven.push_back(joint.node);
    EXPECT_EQ(NodesOfJoints(model.nodes, layout), driven) << second;
  }
}

TEST(ImportFbx, SkeletonNeedsNoMesh) {
  const Model model = Imported(
      absl::StrReplaceAll(FigureFbx(), {{"C: \"OO\",4,3\n", ""}, {"C: \"OO\",8,7\n", ""}}));
  EXPECT_TRUE(model.vertices.empty());
  EXPECT_TRUE(IsOk(Rig::Create(model)));
}

TEST(ImportCollada, KeepsItsAxesAndNamesWhateverSpacePrecedesItsNumbers) {
  const Quat y_up = glm::angleAxis(glm::radians(-90.0F), Vec3(1, 0, 0));
  for (const char* padding : {"", " ", "\r\n\t\t"}) {
    const Model model = Imported(FigureCollada(padding));
    EXPECT_EQ(model.format, "collada");
    EXPECT_TRUE(IsTheFigure(model, y_up));
  }
}

// As Second Life's exporters write it: the joints side by side, each with its offset from a parent
// that it no longer has.
TEST(ImportCollada, FlattenedJointsAreMeasuredWhereTheSkinWasBound) {
  const std::string nested = FigureCollada();
  const std::string flat =
      absl::StrReplaceAll(nested, {{"</matrix>", "</matrix></node>"},
                                   {"</node>\n", ""},
                                   {"controller></node>", "controller></node>"}});
  const std::string collapsed = std::regex_replace(nested, std::regex("<matrix>[^<]*"),
                                                   "<matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1");
  const auto plain = Rig::Create(Imported(nested)).value();
  for (const std::string& text : {flat, collapsed}) {
    const auto rig = Rig::Create(Imported(text));
    ASSERT_TRUE(IsOk(rig));
    for (const Bone bone :
         {Bone::kHead, Bone::kUpperArmL, Bone::kForearmR, Bone::kHandL, Bone::kFootR}) {
      EXPECT_TRUE(IsWithin(0.002F, (*rig)->t_pose()[bone], plain->t_pose()[bone]))
          << BoneName(bone);
    }
  }
}

TEST(ImportCollada, SkeletonNeedsNoMesh) {
  std::string text = FigureCollada();
  const std::size_t body = text.find("<node id=\"Body\">");
  text.erase(body, text.find("</visual_scene>") - body);
  const Model model = Imported(text);
  EXPECT_TRUE(model.vertices.empty());
  EXPECT_TRUE(NodeNamed(model, "LeftHand").is_joint);
}

TEST(ImportPmx, BecomesRightHanded) {
  const Model model = Imported(FigurePmx());
  EXPECT_EQ(model.format, "pmx");
  EXPECT_TRUE(IsTheFigure(model));
}

TEST(ImportPmx, BoneThatCopiesAnotherHangsFromIt) {
  const Model model = Imported(FigurePmx());
  EXPECT_EQ(model.nodes[NodeNamed(model, "LeftUpLegD").parent].name, "LeftUpLeg");
}

TEST(ImportText, ByteOrderMarksAndLineEndsMakeNoDifference) {
  for (const std::string& text : {FigureGltf(), FigureFbx(), FigureCollada(), FigureBvh()}) {
    std::string utf16 = "\xFF\xFE";
    for (const char letter : text) utf16 += {letter, '\0'};
    const Vec3 expected = SceneFromNode(Imported(text), "LeftHand")[3];
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + text, utf16, absl::StrReplaceAll(text, {{"\n", "\r\n"}})}) {
      EXPECT_TRUE(IsWithin(0, SceneFromNode(Imported(saved), "LeftHand")[3], expected));
    }
  }
}

TEST(ImportDamage, TruncatedFilesOfEveryFormatAreRefused) {
  for (const std::string& bytes :
       {FigureGltf(), FigureFbx(), FigureCollada(), FigurePmx(),
        absl::StrReplaceAll(FigureBvh(),
                            {{"Frames: 3", "Frames: 8"}})}) {  // One cut row is no loss.
    for (const std::size_t size : {bytes.size() / 8, bytes.size() / 2, bytes.size() - 40}) {
      EXPECT_TRUE(IsRefused(ImportModel(bytes.substr(0, size)), "truncated"))
          << bytes.substr(0, 20);
    }
  }
}

TEST(ImportDamage, SaysWhatOtherFilesAre) {
  EXPECT_TRUE(IsRefused(ImportModel(""), "empty"));
  EXPECT_TRUE(IsRefused(ImportModel("v 0 0 0\n"), "known format"));
  EXPECT_TRUE(IsRefused(ImportModel("version https://git-lfs.github.com/spec/v1\n"), "Git LFS"));
  EXPECT_TRUE(IsRefused(ImportModel("PK\x03\x04"), "ZIP"));
  EXPECT_TRUE(IsRefused(ImportModel(R"({"time_ns":"1"})"), "not glTF"));
  EXPECT_TRUE(IsRefused(ImportModel(R"({"asset":{},"nodes":{}})"), "glTF 1.0"));
}

TEST(ImportDamage, ChangedDigitsGiveAnErrorOrASoundModel) {
  std::mt19937 random(7);
  int refused = 0;
  for (const std::string& sound : {FigureGltf(), FigureBvh()}) {
    for (int trial = 0; trial < 300; ++trial) {
      std::string bytes = sound;
      for (int change = 0; change < 3; ++change) {
        const std::size_t at = bytes.find_first_of("0123456789", random() % (bytes.size() - 100));
        bytes.at(at) = "0123456789e-"[random() % 12];
      }
      const absl::StatusOr<Model> model = import::ParseModel(bytes, {});
      EXPECT_TRUE(model.ok() ? !model->nodes.empty() : !model.status().message().empty());
      refused += model.ok() ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 30);
}

struct RealModel {
  const char* file;
  const char* format;
  int up_axis;
  float height;  // Of the skinned mesh, in the file's units.
};

TEST(ImportRealFiles, SkinnedMeshesHaveTheirKnownHeights) {
  SKIP_WITHOUT_SHARED();
  for (const auto& [file, format, up_axis, height] :
       std::initializer_list<RealModel>{{"vrm0_godette.vrm", "vrm0", 1, 1.50F},
                                        {"vrm1_debug_robot.vrm", "vrm1", 1, 1.88F},
                                        {"rpm_brunette_t.glb", "glb", 1, 1.78F},
                                        {"rigify_quaternius_ual.gltf", "glb", 1, 1.83F},
                                        {"meshopt_quaternius_mannequin.glb", "glb", 1, 1.83F},
                                        {"draco_quaternius_astronaut.glb", "glb", 1, 2.92F},
                                        {"quaternius_worker.glb", "glb", 1, 1.87F},
                                        {"khronos_cesiumman.glb", "glb", 1, 1.51F},
                                        {"mixamo_xbot.fbx", "fbx", 1, 180.9F},
                                        {"biped_rocketbox_male04.fbx", "fbx", 1, 186.9F},
                                        {"mmd_gene.pmx", "pmx", 1, 19.96F},
                                        {"collada_astroboy.dae", "collada", 2, 6.2F},
                                        {"makehuman_cmu.dae", "collada", 2, 1.69F}}) {
    const absl::StatusOr<Model> model = ImportModelFile(SharedPath("rigs") / file);
    ASSERT_TRUE(IsOk(model));
    EXPECT_EQ(model->format, format) << file;
    const auto level = [axis = up_axis](const Vertex& vertex) { return vertex.position[axis]; };
    const auto [low, high] = std::ranges::minmax(model->vertices, {}, level);
    EXPECT_NEAR(level(high) - level(low), height, height / 200) << file;
  }
}

}  // namespace
}  // namespace sinew::test
