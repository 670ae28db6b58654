#include "tests/solver/support/wearer.h"

#include <gtest/gtest.h>

#include <utility>

#include "solver/math/node_matrices.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {

std::shared_ptr<const Rig> RigOf(const Model& model) { return Rig::Create(model).value(); }

std::shared_ptr<const Rig> MannequinRig() {
  static const auto kRig = RigOf(MakeMannequin());
  return kRig;
}

TrackedPose At(const Vec3& position, const Quat& orientation) {
  return {.pose = {position, orientation}};
}

Quat AboutZ(float angle) { return glm::angleAxis(angle, Vec3(0, 0, 1)); }

float AngleBetween(const Quat& a, const Quat& b) {
  const Quat between = glm::conjugate(a) * b;
  return 2 * std::atan2(Length({between.x, between.y, between.z}), std::abs(between.w));
}

TrackingFrame StandingFrame() {
  TrackingFrame frame;
  frame.head = At({0, kEyeHeight, 0});
  frame.hands[kLeft].wrist = At({-0.2F, 1.1F, -0.2F});
  frame.hands[kRight].wrist = At({0.2F, 1.1F, -0.2F});
  return frame;
}

AvatarConfig ConfigWithPrior(bool prior) { return {.settings = {.disable_prior = !prior}}; }

Wearer::Wearer(const AvatarConfig& config, std::shared_ptr<const Rig> rig)
    : solver(std::move(rig)) {
  EXPECT_EQ(solver.Configure(config), absl::OkStatus());
}

void Wearer::Step() {
  frame.time_ns += static_cast<std::int64_t>(1e9 / rate_hz);
  ASSERT_EQ(solver.Solve(frame, pose), FrameFault::kNone);
  PoseNodes();
  for (const Bone bone : kBones) {
    if (bone > Bone::kToeR || !solver.rig()->NodeOf(bone)) continue;
    const Vec3 move = Where(bone) - last_[bone];
    if (steps_ >= 2) worst_pop_ = std::max(worst_pop_, Length(move - last_move_[bone]));
    last_[bone] = Where(bone);
    last_move_[bone] = move;
  }
  ++steps_;
}

void Wearer::Play(float seconds, const std::function<void(float)>& move,
                  const std::function<void()>& look) {
  const int steps = static_cast<int>(std::lround(seconds * rate_hz));
  for (int step = 1; step <= steps; ++step) {
    if (move) move(static_cast<float>(step) / rate_hz);
    Step();
    if (look) look();
  }
}

void Wearer::PoseNodes() {
  const Rig& rig = *solver.rig();
  world_from_node_.clear();
  for (const Node& node : rig.nodes()) {
    world_from_node_.push_back(LocalMatrix(node));
  }
  auto rotation = pose.rotations.begin();
  auto translation = pose.translations.begin();
  for (const Joint& joint : rig.joints()) {
    const Node& node = rig.nodes()[joint.node];
    world_from_node_[joint.node] = ComposeMatrix(
        joint.translates ? *translation++ : node.translation, *rotation++, node.scale);
  }
  const glm::mat4 root = ComposeMatrix(pose.root.position, pose.root.orientation, Vec3(pose.scale));
  for (std::size_t i = 0; i < world_from_node_.size(); ++i) {
    const int parent = rig.nodes()[i].parent;
    world_from_node_[i] = (parent < 0 ? root : world_from_node_[parent]) * world_from_node_[i];
  }
}

Vec3 Wearer::Where(Bone bone) const {
  return world_from_node_.at(solver.rig()->NodeOf(bone).value_or(-1))[3];
}

Quat Wearer::Turn(Bone bone) const {
  const std::optional<Bone> parent = ParentBone(bone);
  return (parent ? Turn(*parent) : kNoRotation) * pose.normalised[bone];
}

float Wearer::TakeWorstPop() { return std::exchange(worst_pop_, 0); }

}  // namespace sinew::test
