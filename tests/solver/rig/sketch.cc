#include "tests/solver/rig/sketch.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "solver/math/node_matrices.h"
#include "solver/rig/humanoid/body_pose.h"
#include "solver/rig/measured_rig.h"

namespace sinew::test {

Sketch::Sketch(MannequinOptions options) {
  options.mesh = false;
  const Model model = MakeMannequin(options);
  for (const Node& node : model.nodes) {
    const Part parent = node.parent < 0 ? Part() : parts_[node.parent];
    parts_.push_back({node.name, parent.name, parent.position + parent.rotation * node.translation,
                      parent.rotation * node.rotation});
  }
}

Sketch::Part& Sketch::Find(const std::string& name) {
  return parts_.at(std::ranges::find(parts_, name, &Part::name) - parts_.begin());
}

Vec3 Sketch::At(const std::string& name) const {
  return parts_.at(std::ranges::find(parts_, name, &Part::name) - parts_.begin()).position;
}

bool Sketch::IsAtOrBelow(const std::string& name, const std::string& top) const {
  const auto part = std::ranges::find(parts_, name, &Part::name);
  return part != parts_.end() && (name == top || IsAtOrBelow(part->parent, top));
}

Sketch& Sketch::Add(const std::string& name, const std::string& parent, const Vec3& position) {
  parts_.push_back({name, parent, position});
  return *this;
}

Sketch& Sketch::InsertAbove(const std::string& child, const std::string& name,
                            const Vec3& position) {
  const std::string parent = std::exchange(Find(child).parent, name);
  return Add(name, parent, position);
}

Sketch& Sketch::Remove(const std::string& name) {
  if (std::ranges::count(parts_, name + "_l", &Part::name) > 0)
    return Remove(name + "_l").Remove(name + "_r");
  const std::string parent = Find(name).parent;
  for (Part& part : parts_) {
    if (part.parent == name) part.parent = parent;
  }
  std::erase_if(parts_, [&](const Part& part) { return part.name == name; });
  return *this;
}

Sketch& Sketch::RemoveFingers() {
  const Sketch before = *this;
  std::erase_if(parts_, [&](const Part& part) {
    return before.IsAtOrBelow(part.parent, "hand_l") || before.IsAtOrBelow(part.parent, "hand_r");
  });
  return *this;
}

Sketch& Sketch::Reparent(const std::string& name, const std::string& parent) {
  Find(name).parent = parent;
  return *this;
}

Sketch& Sketch::Rename(const std::function<std::string(const std::string&)>& rename) {
  for (Part& part : parts_) {
    part.name = rename(part.name);
    if (!part.parent.empty()) part.parent = rename(part.parent);
  }
  return *this;
}

Sketch& Sketch::Turn(const std::string& name, const Quat& turn) {
  const Vec3 pivot = At(name);
  for (Part& part : parts_) {
    if (!IsAtOrBelow(part.name, name)) continue;
    part.position = pivot + turn * (part.position - pivot);
    part.rotation = turn * part.rotation;
  }
  return *this;
}

Sketch& Sketch::Move(const std::string& name, const Vec3& shift) {
  for (Part& part : parts_) {
    if (IsAtOrBelow(part.name, name)) part.position += shift;
  }
  return *this;
}

Sketch& Sketch::RandomiseAxes(std::mt19937& random) {
  for (Part& part : parts_) {
    part.rotation = RandomRotation(random);
    part.scale =
        std::uniform_real_distribution(0.5F, 2.0F)(random) * (random() % 6 == 0 ? -1.0F : 1.0F);
  }
  return *this;
}

Model Sketch::Build(const Node& armature) const {
  Model model{.nodes = {armature}};
  std::vector<Part> placed = {Part()};
  for (std::size_t index = 0; index < placed.size(); ++index) {
    const Part parent = placed[index];
    const Quat back = glm::conjugate(parent.rotation);
    for (const Part& part : parts_) {
      if (part.parent != parent.name) continue;
      Node node{.name = part.name,
                .parent = static_cast<int>(index),
                .translation = back * (part.position - parent.position) / parent.scale,
                .rotation = glm::normalize(back * part.rotation),
                .scale = Vec3(part.scale / parent.scale),
                .is_joint = true};
      if (node.scale.x < 0) {  // As files have it: one axis flipped, not all three.
        node.scale *= Vec3(1, -1, -1);
        node.rotation *= Quat(0, 1, 0, 0);
      }
      model.nodes.push_back(node);
      placed.push_back(part);
    }
  }
  return model;
}

std::shared_ptr<const Rig> MustCreate(const Model& model, const RigOptions& options) {
  const auto rig = Rig::Create(model, options);
  if (!rig.ok()) throw std::runtime_error(rig.status().ToString());
  return *rig;
}

Model Scrambled(Model model) {
  model.declared_bones = {};
  std::mt19937 random(7);
  for (Node& node : model.nodes) {
    node.name = "n";
    for (int i = 0; i < 8; ++i) node.name += static_cast<char>('a' + random() % 26);
  }
  return model;
}

void AddSkinBox(Model& model, const std::string& name, const Vec3& centre, const Vec3& half) {
  const int node = NodeNamed(model, name);
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 sign(2 * (corner & 1) - 1, (corner & 2) - 1, (corner & 4) == 0 ? -1 : 1);
    model.vertices.push_back({centre + sign * half, {node}, {1}});
  }
}

Model WithBlockySkin(Model model) {
  const std::vector<glm::mat4> placed = SceneFromNodes(model.nodes);
  for (int node = 1; node < std::ssize(model.nodes); ++node) {
    const auto child = std::ranges::find(model.nodes, node, &Node::parent);
    const Vec3 start = placed[node][3];
    const Vec3 end = child == model.nodes.end() ? start : placed[child - model.nodes.begin()][3];
    AddSkinBox(model, model.nodes[node].name, 0.5F * (start + end),
               0.4F * glm::abs(end - start) + 0.03F);
  }
  return model;
}

int NodeNamed(const Model& model, const std::string& name) {
  const auto found = std::ranges::find(model.nodes, name, &Node::name);
  if (found == model.nodes.end()) throw std::out_of_range("no node " + name);
  return static_cast<int>(found - model.nodes.begin());
}

std::string MappedName(const Rig& rig, Bone bone) {
  return rig.NodeOf(bone) ? rig.nodes()[*rig.NodeOf(bone)].name : "";
}

Quat Turned(float degrees, const Vec3& axis) { return glm::angleAxis(glm::radians(degrees), axis); }

Quat RandomRotation(std::mt19937& random) {
  std::normal_distribution<float> normal;
  return glm::normalize(Quat{normal(random), normal(random), normal(random), normal(random)});
}

float DegreesBetween(const Vec3& a, const Vec3& b) {
  const float radians = std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
  return std::isnan(radians) ? INFINITY : glm::degrees(radians);
}

std::vector<glm::mat4> Render(const Rig& rig, const Pose& pose) {
  std::vector<Node> nodes(rig.nodes().begin(), rig.nodes().end());
  std::size_t moving = 0;
  for (std::size_t i = 0; i < rig.joints().size(); ++i) {
    const Joint& joint = rig.joints()[i];
    nodes[joint.node].rotation = pose.rotations.at(i);
    if (joint.translates) nodes[joint.node].translation = pose.translations.at(moving++);
  }
  const glm::mat4 root = ComposeMatrix(pose.root.position, pose.root.orientation, Vec3(pose.scale));
  std::vector<glm::mat4> world;
  world.reserve(nodes.size());
  for (const Node& node : nodes) {
    world.push_back((node.parent < 0 ? root : world[node.parent]) * LocalMatrix(node));
  }
  return world;
}

std::vector<glm::mat4> Render(const Rig& rig, const NormalisedPose& pose) {
  Pose written;
  ApplyPose(rig, pose, {}, 1, written);
  return Render(rig, written);
}

Vec3 PlaceOf(const Rig& rig, const std::vector<glm::mat4>& rendered, Bone bone) {
  return Vec3(rendered[rig.NodeOf(bone).value()][3]);
}

Vec3 SegmentTo(const Rig& rig, const std::vector<glm::mat4>& rendered, Bone bone) {
  return PlaceOf(rig, rendered, bone) - PlaceOf(rig, rendered, ParentBone(bone).value());
}

float WorstDriveError(const Rig& rig, std::mt19937& random) {
  constexpr float kScale = 1.25F;
  float worst = 0;
  for (int trial = 0; trial < 3; ++trial) {
    PerBone<Quat> rotations{};
    for (const Bone bone : kBones)
      rotations[bone] =
          rig.NodeOf(bone) || bone <= Bone::kToeR ? RandomRotation(random) : kNoRotation;
    BodyPose body;
    PoseBody(rig.measured().humanoid, rotations, {2, 0.7F, -3}, body);
    const Transform origin{{-1, 0.5F, 4}, RandomRotation(random)};
    Pose pose;
    WriteRigPose(rig.measured(), body, origin, kScale, pose);
    const std::vector<glm::mat4> rendered = Render(rig, pose);
    for (const Bone bone : kBones) {
      if (!rig.NodeOf(bone) || (bone > Bone::kToeR && !rig.measured().drive.stretches.empty()))
        continue;
      const float error =
          glm::distance(PlaceOf(rig, rendered, bone), origin * (kScale * body.position[bone]));
      worst = std::isnan(error) ? INFINITY : std::max(worst, error / kScale);
    }
  }
  return worst;
}

float DriveError(const Model& model) {
  std::mt19937 random(1);
  return WorstDriveError(*MustCreate(model), random);
}

}  // namespace sinew::test
