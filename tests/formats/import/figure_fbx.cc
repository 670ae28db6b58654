#include <absl/strings/substitute.h>

#include <cstdint>

#include "tests/formats/import/figure_text.h"

namespace sinew::test {
namespace {

using absl::StrAppend;
using absl::Substitute;

class FbxText {
 public:
  void AddObject(int id, int parent, const std::string& text) {
    StrAppend(&objects_, Substitute(text, id), "\n");
    Connect(id, parent);
  }
  void AddModel(int id, int parent, const std::string& name, const std::string& kind,
                const std::vector<std::pair<std::string, Vec3>>& properties) {
    std::string text = absl::StrCat("Model: $0, \"Model::", name, "\", \"", kind,
                                    "\" {\nVersion: 232\nProperties70: {\n");
    for (const auto& [key, value] : properties) {
      StrAppend(&text, "P: \"", key, R"(", "Vector3D", "Vector", "",)", Listed(value), "\n");
    }
    AddObject(id, parent, text + "}\n}");
  }
  void AddTriangle(int id, int model, const std::array<Vec3, 3>& corners) {
    AddObject(id, model,
              absl::StrCat("Geometry: $0, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: ",
                           Listed(corners[0]), ",", Listed(corners[1]), ",", Listed(corners[2]),
                           "\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}"));
  }
  void Connect(int child, int parent) {
    StrAppend(&connections_, "C: \"OO\",", child, ",", parent, "\n");
  }
  std::string Text() const {
    return absl::StrCat(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\n"
        "Properties70: {\nP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n}\n}\nObjects: "
        "{\n",
        objects_, "}\nConnections: {\n", connections_, "}\n");
  }

 private:
  std::string objects_;
  std::string connections_;
};

std::string FbxCluster(int joint, const glm::mat4& link, const glm::mat4& mesh) {
  std::string text = "Deformer: $0, \"SubDeformer::\", \"Cluster\" {\n";
  for (int corner = 0; corner < 3; ++corner) {
    if (Figure()[joint].name != kSkinnedJoints[corner]) continue;
    StrAppend(&text, "Indexes: *1 {\na: ", corner, "\n}\nWeights: *1 {\na: 1\n}\n");
  }
  return absl::StrCat(text, "Transform: *16 {\na: ", Listed(glm::inverse(link) * mesh, ","),
                      "\n}\nTransformLink: *16 {\na: ", Listed(link, ","), "\n}\n}");
}

// From the number of an armature.
enum FbxObject : std::uint8_t {
  kArmature = 1,
  kGroup,
  kBody,
  kShape,
  kSkin,
  kGrip,
  kHat,
  kHatShape
};
constexpr int kFirstJoint = 100;
constexpr int kFirstCluster = 200;

void AddArmature(const FbxStyle& style, const std::string& title, int number, FbxText& fbx) {
  const float unit = style.blender ? 1 : 100;
  const float armature_degrees = style.blender ? -90 : 0;
  const glm::mat4 grow = glm::scale(glm::mat4(1), Vec3(100 / unit));
  const glm::mat4 scene_from_mesh = glm::mat4_cast(AboutX(armature_degrees)) * grow;
  const Quat armature_from_scene = AboutX(-armature_degrees);
  fbx.AddModel(number + kArmature, 0, title, "Null",
               {{"Lcl Rotation", {armature_degrees, 0, 0}}, {"Lcl Scaling", Vec3(100 / unit)}});
  fbx.AddModel(number + kGroup, number + kArmature, "Group", "Null", {});
  fbx.AddModel(number + kBody, number + kGroup, "Body", "Mesh", {});
  const auto corner = [&](int index) { return armature_from_scene * SkinCorner(index) * unit; };
  fbx.AddTriangle(number + kShape, number + kBody, {corner(0), corner(1), corner(2)});
  fbx.AddObject(number + kSkin, number + kShape, "Deformer: $0, \"Deformer::\", \"Skin\" {\n}");
  const auto add_cluster = [&](int id, int joint) {
    fbx.AddObject(
        number + id, number + kSkin,
        FbxCluster(joint, MatrixOf(SceneFromFigureJoint(joint), 100) * grow, scene_from_mesh));
    fbx.Connect(number + kFirstJoint + joint, number + id);
  };
  for (int joint = 0; joint < JointCount(); ++joint) {
    const auto& [name, parent, position, degrees] = Figure()[joint];
    const Vec3 at = ParentFromFigureJoint(joint).position * unit;
    fbx.AddModel(number + kFirstJoint + joint,
                 number + (parent < 0 ? kArmature : kFirstJoint + parent), name, "LimbNode",
                 {{"Lcl Translation", parent < 0 ? armature_from_scene * at : at},
                  {"PreRotation", parent < 0 ? Vec3(-armature_degrees, 0, 0) : degrees},
                  {"Lcl Rotation", parent < 0 ? degrees : Vec3(0)}});
    add_cluster(kFirstCluster + joint, joint);
  }
  if (style.repeats_cluster) add_cluster(kFirstCluster + JointCount(), FigureIndex("Head"));
}

}  // namespace

std::string FigureFbx(const FbxStyle& style) {
  const float unit = style.blender ? 1 : 100;
  FbxText fbx;
  AddArmature(style, "Armature", 0, fbx);
  if (style.coat) AddArmature(style, "Coat", 1000, fbx);
  fbx.AddModel(kGrip, kFirstJoint + FigureIndex("LeftHand"), "Grip", "Null",
               {{"Lcl Translation", {0.1F * unit, 0, 0}}});
  fbx.AddModel(kHat, kFirstJoint + FigureIndex("Head"), "Hat", "Mesh",
               {{"Lcl Rotation", {0, 90, 0}}, {"GeometricTranslation", {0, 0.2F * unit, 0}}});
  fbx.AddTriangle(kHatShape, kHat, {Vec3(0), Vec3(0.1F * unit, 0, 0), Vec3(0, 0, 0.1F * unit)});
  return fbx.Text();
}

}  // namespace sinew::test
