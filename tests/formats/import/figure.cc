#include "tests/formats/import/figure.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <stdexcept>

#include "solver/math/node_matrices.h"

namespace sinew::test {
namespace {

std::vector<FigureJoint> MakeFigure() {
  std::vector<FigureJoint> joints;
  const auto chain = [&](const std::string& prefix, float side, int parent,
                         const std::vector<std::pair<std::string, Vec3>>& links) {
    for (const auto& [name, position] : links) {
      const auto count = static_cast<float>(joints.size());
      joints.push_back({prefix + name,
                        parent,
                        position * Vec3(side, 1, 1),
                        {(17 * count) - 100, 60 - (6 * count), 20 + (9 * count)}});
      parent = static_cast<int>(joints.size()) - 1;
    }
  };
  chain("", 1, -1,
        {{"Hips", {0, 0.95, 0}},
         {"Spine", {0, 1.05, 0}},
         {"Spine1", {0, 1.25, 0}},
         {"Neck", {0, 1.48, 0}},
         {"Head", {0, 1.58, 0}},
         {"HeadTop_End", {0, 1.76, 0}}});
  for (const auto& [prefix, side] : {std::pair("Left", 1.0F), std::pair("Right", -1.0F)}) {
    chain(prefix, side, 2,
          {{"Shoulder", {0.04, 1.42, 0}},
           {"Arm", {0.18, 1.42, 0}},
           {"ForeArm", {0.46, 1.42, 0}},
           {"Hand", {0.72, 1.42, 0}}});
    chain(prefix, side, 0,
          {{"UpLeg", {0.1, 0.9, 0}},
           {"Leg", {0.1, 0.5, 0}},
           {"Foot", {0.1, 0.08, 0}},
           {"ToeBase", {0.1, 0.02, 0.14}}});
  }
  return joints;
}

}  // namespace

const std::vector<FigureJoint>& Figure() {
  static const std::vector<FigureJoint> kJoints = MakeFigure();
  return kJoints;
}

int FigureIndex(const std::string& name) {
  return static_cast<int>(std::ranges::find(Figure(), name, &FigureJoint::name) - Figure().begin());
}

Transform SceneFromFigureJoint(int joint) {
  Transform placed{Figure()[joint].position};
  for (; joint >= 0; joint = Figure()[joint].parent) {
    placed.orientation = Quat(glm::radians(Figure()[joint].degrees)) * placed.orientation;
  }
  return placed;
}

Transform ParentFromFigureJoint(int joint) {
  const int parent = Figure()[joint].parent;
  if (parent < 0) return SceneFromFigureJoint(joint);
  return Inverse(SceneFromFigureJoint(parent)) * SceneFromFigureJoint(joint);
}

Vec3 SkinCorner(int corner) {
  return Figure()[FigureIndex(kSkinnedJoints[corner])].position + kSkinOffset;
}

const Node& NodeNamed(const Model& model, const std::string& name) {
  const auto found = std::ranges::find(model.nodes, name, &Node::name);
  if (found == model.nodes.end()) throw std::runtime_error("no node is named " + name);
  return *found;
}

glm::mat4 SceneFromNode(const Model& model, const std::string& name) {
  glm::mat4 matrix(1);
  for (const Node* node = &NodeNamed(model, name);; node = &model.nodes[node->parent]) {
    matrix = LocalMatrix(*node) * matrix;
    if (node->parent < 0) return matrix;
  }
}

testing::AssertionResult IsWithin(float distance, const Vec3& found, const Vec3& expected) {
  if (glm::distance(found, expected) <= distance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "(" << found.x << " " << found.y << " " << found.z << ") is not (" << expected.x << " "
         << expected.y << " " << expected.z << ")";
}

testing::AssertionResult IsTheFigure(const Model& model, const Quat& world_from_scene) {
  const auto is_at = [&](const Vec3& point, const Vec3& expected) {
    return IsWithin(0.001F, world_from_scene * point * model.metres_per_unit, expected);
  };
  for (const FigureJoint& joint : Figure()) {
    auto result = is_at(SceneFromNode(model, joint.name)[3], joint.position);
    if (!result) return result << ", the place of " << joint.name;
    result = is_at(NodeNamed(model, joint.name).scene_from_bind.value_or(glm::mat4(0))[3],
                   joint.position);
    if (!result) return result << ", the bind place of " << joint.name;
  }
  for (int corner = 0; corner < 3; ++corner) {
    const bool found = std::ranges::any_of(model.vertices, [&](const Vertex& vertex) {
      return is_at(vertex.position, SkinCorner(corner)) && vertex.weights[0] == 1 &&
             model.nodes[vertex.nodes[0]].name == kSkinnedJoints[corner];
    });
    if (!found) return testing::AssertionFailure() << "no skin on " << kSkinnedJoints[corner];
  }
  return testing::AssertionSuccess();
}

}  // namespace sinew::test
