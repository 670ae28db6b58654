#include "tools/mannequin/mannequin.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "sinew/import.h"
#include "sinew/rig.h"
#include "solver/math/node_matrices.h"
#include "tests/support/status.h"
#include "tools/mannequin/motion.h"
#include "tools/sheet/sheet.h"

namespace sinew {
namespace {

Vec3 PlaceOf(const Model& model, Bone bone) {
  return SceneFromNodes(model.nodes)[static_cast<int>(bone)][3];
}

TEST(Mannequin, IsARigWithEveryBoneAndAPersonsEyeHeight) {
  const Model model = MakeMannequin();
  EXPECT_EQ(model.nodes.size(), 65);
  const auto rig = Rig::Create(model);
  ASSERT_TRUE(test::IsOk(rig));
  for (const Bone bone : kBones) EXPECT_EQ((*rig)->NodeOf(bone), static_cast<int>(bone));
  EXPECT_NEAR((*rig)->eye_height(), kMannequinEyeHeight, 0.005);
}

TEST(Mannequin, BindsItsArmsAtTheLengthAndDroopAskedFor) {
  const Model model = MakeMannequin({.arm_droop = glm::radians(30.0F), .arm_length = 0.8F});
  const Vec3 arm = PlaceOf(model, Bone::kHandL) - PlaceOf(model, Bone::kUpperArmL);
  EXPECT_NEAR(glm::length(arm), 0.44, 1e-5);
  EXPECT_NEAR(arm.y, -0.22, 1e-5);
  const Vec3 wrist = PlaceOf(model, Bone::kHandL);
  for (const Vertex& vertex : model.vertices) {
    if (vertex.nodes[0] != static_cast<int>(Bone::kHandL)) continue;
    ASSERT_LT(glm::distance(vertex.position, wrist), 0.12);
  }
}

TEST(Mannequin, ReadsBackFromItsGlb) {
  for (const MannequinOptions& options : {MannequinOptions{.arm_droop = 0.7F, .twist_bones = true},
                                          MannequinOptions{.mesh = false}}) {
    const Model made = MakeMannequin(options);
    const absl::StatusOr<Model> read = ImportModel(MakeMannequinGlb(options));
    ASSERT_TRUE(test::IsOk(read));
    EXPECT_EQ(read->triangles.size(), made.triangles.size());
    const auto made_places = SceneFromNodes(made.nodes);
    const auto read_places = SceneFromNodes(read->nodes);
    for (const Node& node : made.nodes) {
      const auto twin = std::ranges::find(read->nodes, node.file_index, &Node::file_index);
      ASSERT_NE(twin, read->nodes.end());
      EXPECT_EQ(twin->name, node.name);
      EXPECT_LT(glm::distance(read_places[twin - read->nodes.begin()][3],
                              made_places[node.file_index][3]),
                1e-5);
    }
  }
}

TEST(GeneratedMotion, NeverJumpsEvenWhereItRepeats) {
  constexpr double kStep = 1.0 / 90;
  for (const Motion motion : kMotions) {
    for (int step = 0; step * kStep < MotionSeconds(motion) + 1; ++step) {
      const double seconds = step * kStep;
      const TrackingFrame before = GenerateTracking(motion, seconds);
      const TrackingFrame after = GenerateTracking(motion, seconds + kStep);
      ASSERT_LT(glm::distance(before.head->pose.position, after.head->pose.position), 2 * kStep)
          << MotionName(motion) << " at " << seconds;
      for (const Side side : kSides) {
        ASSERT_LT(glm::distance(before.hands[side].wrist->pose.position,
                                after.hands[side].wrist->pose.position),
                  8 * kStep)
            << MotionName(motion) << " at " << seconds;
      }
    }
  }
}

TEST(GeneratedMotion, StandsWithOpenXrAxes) {
  const TrackingFrame frame = GenerateTracking(Motion::kStand, 0);
  EXPECT_NEAR(frame.head->pose.position.y, kMannequinEyeHeight, 1e-4);
  for (const Side side : kSides) {
    const Transform& wrist = frame.hands[side].wrist->pose;
    const Vec3 fingers = wrist.orientation * Vec3(0, 0, -1);
    const Vec3 back_of_hand = wrist.orientation * Vec3(0, 1, 0);
    EXPECT_LT(fingers.y, -0.9);
    EXPECT_GT(back_of_hand.x * (side == kLeft ? -1 : 1), 0.8);
  }
}

}  // namespace
}  // namespace sinew
