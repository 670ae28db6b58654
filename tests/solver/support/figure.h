#ifndef SINEW_TESTS_SOLVER_SUPPORT_FIGURE_H_
#define SINEW_TESTS_SOLVER_SUPPORT_FIGURE_H_

#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "tests/solver/support/wearer.h"

namespace sinew::test {

// A model with its rig, worn at its own size.
struct Dummy {
  // "mannequin", "stout mannequin", or a file of the shared rigs.
  explicit Dummy(const std::string& name);

  // Upright at the origin, with both hands held out to the sides.
  Wearer Wear(AvatarConfig config = {}) const;
  Vec3 Joint(Bone bone) const { return rig->t_pose()[bone]; }
  Capsule Part(BodyPart part) const { return rig->capsules()[static_cast<int>(part)].capsule; }
  float arm_length() const { return Length(Joint(Bone::kHandR) - Joint(Bone::kUpperArmR)); }

  Model model;
  std::shared_ptr<const Rig> rig;
};

// Runs a test on the mannequin, and on thin and bulky models if they are there.
class OnEachBuild : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  const Dummy& dummy() const { return *dummy_; }

 private:
  const Dummy* dummy_ = nullptr;
};
std::vector<std::string> Builds();
std::string NameOfBuild(const testing::TestParamInfo<std::string>& info);

const Item& Shipped(const std::string& name);
AvatarConfig Carrying(std::vector<EquippedItem> items);

// Holds hips, chest, knees and feet where they are in the T-pose.
void WearTrackers(const Dummy& dummy, TrackingFrame& frame);

// How deep capsules are in the trunk, head and legs of a pose; negative if they are clear.
float DepthInBody(const Solver& solver, const Pose& pose, const std::vector<Capsule>& capsules);
// The same for one arm's own, from where it has left the shoulder.
float ArmDepth(const Solver& solver, const Pose& pose, Side side);
std::vector<Capsule> ItemCapsules(const Wearer& wearer, int index = 0);

// The skinned mesh of trunk, head and legs in one pose, as seen from six sides. It knows nothing
// of capsules.
class MeshJudge {
 public:
  MeshJudge(const Dummy& dummy, const Pose& pose);

  // How far inside it the deepest vertex of a forearm or hand is, in a pose with the same body.
  float ArmDepth(const Pose& pose, Side side) const;
  // How far inside it a point is; 0 outside.
  float Depth(const Vec3& point) const;
  // The least and the greatest z of the mesh on the line through a point.
  std::array<float, 2> FrontAndBack(const Vec3& point) const;

 private:
  struct Span {
    float low = 1e9F;
    float high = -1e9F;
  };

  static Vec3 Skinned(const std::vector<glm::mat4>& moves, const Vertex& vertex);
  std::vector<glm::mat4> Moves(const Pose& pose) const;
  void AddTriangle(const Vec3& a, const Vec3& b, const Vec3& c);

  const Dummy& dummy_;
  std::vector<glm::mat4> node_from_scene_;
  std::array<std::vector<Vertex>, 2> arms_;
  std::array<std::vector<Span>, 3> spans_;  // For each axis, over a grid of the other two.
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_SOLVER_SUPPORT_FIGURE_H_
