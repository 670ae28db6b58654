#ifndef SINEW_TESTS_FORMATS_IMPORT_FIGURE_H_
#define SINEW_TESTS_FORMATS_IMPORT_FIGURE_H_

// One small humanoid, written out in each format the way that exporters do.

#include <gtest/gtest.h>

#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "sinew/model.h"

namespace sinew::test {

struct FigureJoint {
  std::string name;
  int parent = -1;
  Vec3 position{0};  // In the scene, in metres: a T-pose that faces +Z.
  Vec3 degrees{0};   // Its local rotation about X, then Y, then Z; every joint has a different one.
};

const std::vector<FigureJoint>& Figure();
int FigureIndex(const std::string& name);
Transform SceneFromFigureJoint(int joint);
Transform ParentFromFigureJoint(int joint);

// The skin is one triangle, whose corners lie this far above these joints and follow them alone.
inline constexpr std::array<const char*, 3> kSkinnedJoints = {"Head", "LeftHand", "RightFoot"};
inline constexpr Vec3 kSkinOffset{0, 0.05F, 0};
Vec3 SkinCorner(int corner);

// Its buffer is a data URI. Nodes are listed children first.
std::string FigureGltf();

struct FbxStyle {
  bool blender = false;  // In metres under an armature that is turned and scaled by 100.
  // A second armature, "Coat", with the same bones under the same names and a skin of its own.
  bool coat = false;
  bool repeats_cluster = false;  // The skin lists the head twice.
};
// ASCII FBX in centimetres with pre-rotations, an empty "Grip" 10 cm along the left hand's X, and a
// rigid "Hat" on the head whose geometry is offset 20 cm along the head's Y.
std::string FigureFbx(const FbxStyle& style = {});

// Z up, in centimetres; `padding` comes before each list of numbers.
std::string FigureCollada(const std::string& padding = "");

// Left-handed, in MMD's units of 8 cm. "LeftUpLegD" hangs from the hips and copies the thigh.
std::string FigurePmx();

struct BvhStyle {
  float units_per_metre = 100;
  Quat file_from_world = kNoRotation;  // Applied to the motion.
  bool turn_zero_pose = false;         // Apply it to the offsets instead of to the root.
  bool bone_aligned = false;           // Offsets in each joint's own turned frame.
  bool lying = false;
};
// Three frames at 50 Hz: the T-pose, then 10 and 20 cm further along +X with the left elbow bent 90
// degrees forward.
std::string FigureBvh(const BvhStyle& style = {});

glm::mat4 SceneFromNode(const Model& model, const std::string& name);
const Node& NodeNamed(const Model& model, const std::string& name);

testing::AssertionResult IsWithin(float distance, const Vec3& found, const Vec3& expected);

// Joints, bind pose and skin, once `world_from_scene` and the model's unit are applied.
testing::AssertionResult IsTheFigure(const Model& model,
                                     const Quat& world_from_scene = kNoRotation);

}  // namespace sinew::test

#endif  // SINEW_TESTS_FORMATS_IMPORT_FIGURE_H_
