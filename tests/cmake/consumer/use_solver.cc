// Solves one frame on a skeleton of its own, as an engine that links the solver does.

#include <iostream>
#include <string>

#include "sinew/solver.h"

namespace {

sinew::Model StickFigure() {
  sinew::Model model;
  const auto add = [&](const std::string& name, int parent, sinew::Vec3 offset) {
    model.nodes.push_back({.name = name, .parent = parent, .translation = offset});
    return static_cast<int>(model.nodes.size()) - 1;
  };
  const int hips = add("hips", -1, {0, 0.95F, 0});
  const int chest = add("chest", add("spine", hips, {0, 0.15F, 0}), {0, 0.2F, 0});
  add("head", add("neck", chest, {0, 0.2F, 0}), {0, 0.1F, 0});
  for (const float x : {-1.0F, 1.0F}) {
    const std::string side = x < 0 ? "_l" : "_r";
    const int arm = add("upper_arm" + side, chest, {0.18F * x, 0.13F, 0});
    add("hand" + side, add("forearm" + side, arm, {0.29F * x, 0, 0}), {0.26F * x, 0, 0});
    const int leg = add("upper_leg" + side, hips, {0.09F * x, -0.04F, 0});
    add("foot" + side, add("lower_leg" + side, leg, {0, -0.42F, 0}), {0, -0.41F, 0});
  }
  return model;
}

}  // namespace

int main() {
  const auto rig = sinew::Rig::Create(StickFigure());
  if (!rig.ok()) {
    std::cerr << rig.status() << '\n';
    return 1;
  }
  sinew::TrackingFrame frame;
  frame.head.emplace().pose.position = {0, 1.65F, 0};
  sinew::Pose pose;
  if (sinew::Solver(*rig).Solve(frame, pose) != sinew::FrameFault::kNone) return 1;
  std::cout << pose.rotations.size() << " joints\n";
}
