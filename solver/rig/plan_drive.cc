#include "solver/rig/plan_drive.h"

#include <utility>

#include "solver/math/node_matrices.h"
#include "solver/rig/bone_map/directions.h"

namespace sinew {
namespace {

constexpr float kSamePlace = 5e-5F;  // Metres.

// A scale's signs as a rotation and a reflection through the origin, which commutes with anything.
Quat HalfTurnOf(const Vec3& scale) {
  const bool x = scale.x < 0;
  const bool y = scale.y < 0;
  const bool z = scale.z < 0;
  if (x == y && y == z) return kNoRotation;
  return {0, y == z ? 1.0F : 0.0F, x == z ? 1.0F : 0.0F, x == y ? 1.0F : 0.0F};
}

bool IsStretched(const Skeleton& skeleton, const BoneMap& map) {
  return std::ranges::any_of(map.nodes(), [&](int mapped) {
    for (int node = mapped; node != kNoNode; node = skeleton.Parent(node)) {
      const Vec3 size = glm::abs(skeleton.nodes()[node].scale);
      if (std::max({size.x, size.y, size.z}) > 1.0005F * std::min({size.x, size.y, size.z}))
        return true;
    }
    return false;
  });
}

class DrivePlanner {
 public:
  DrivePlanner(const std::vector<Node>& saved, const Skeleton& bound, const BoneMap& map,
               const TPoseFit& pose)
      : saved_(saved), bound_(bound), map_(map), pose_(pose), nodes_(saved.size()) {}

  DrivePlan Plan(const std::vector<std::optional<Bone>>& carriers,
                 const std::vector<TwistBone>& twists) && {
    plan_.drive.body_from_scene = pose_.body_from_scene;
    plan_.drive.metres_per_unit = pose_.metres_per_unit;
    for (int node = 0; node < bound_.size(); ++node) {
      Placed& placed = nodes_[node];
      const Placed& parent = ParentOf(node);
      placed.carrier = carriers[node];
      placed.mover = placed.carrier ? static_cast<Mover>(*placed.carrier) : kSceneMover;
      if (placed.carrier == parent.carrier) placed.mover = parent.mover;
      const auto twist = std::ranges::find(twists, node, &TwistBone::node);
      if (twist != twists.end()) {
        placed.mover = static_cast<Mover>(kFirstTwistMover + plan_.drive.twists.size());
        plan_.drive.twists.push_back(twist->drive);
      }
      Place(node);
      placed.joint = parent.joint;
      const bool moves = placed.mover != parent.mover || (placed.carrier && IsSavedElsewhere(node));
      if (moves || map_.BoneAt(node)) AddJoint(node);
    }
    if (is_stretched_ && plan_.joints.size() <= kMaxStretchedJoints) PlanStretches();
    return std::move(plan_);
  }

 private:
  // A node in the T-pose.
  struct Placed {
    std::optional<Bone> carrier;
    Mover mover = kSceneMover;
    Quat scene_rotation = kNoRotation;
    Quat rotation = kNoRotation;
    glm::mat3 linear{1};  // With the scale, from the node's units to metres.
    Vec3 position{0};
    int joint = -1;  // The nearest joint at or above it.
  };

  const Placed& ParentOf(int node) const {
    return bound_.Parent(node) == kNoNode ? scene_ : nodes_[bound_.Parent(node)];
  }

  void Place(int node) {
    Placed& placed = nodes_[node];
    const Placed& parent = ParentOf(node);
    // What no bone carries is never driven, so it stays as it was saved.
    const Node& own = placed.carrier ? bound_.nodes()[node] : saved_[node];
    const Node& as_bound = bound_.nodes()[node];
    placed.scene_rotation =
        glm::normalize(parent.scene_rotation * as_bound.rotation * HalfTurnOf(as_bound.scale));
    if (!placed.carrier) {
      placed.rotation = parent.rotation * own.rotation * HalfTurnOf(own.scale);
      placed.linear = parent.linear * glm::mat3(LocalMatrix(own));
      placed.position = parent.position + parent.linear * own.translation;
      return;
    }
    const Quat turn = pose_.from_scene[*placed.carrier].orientation;
    placed.rotation = turn * placed.scene_rotation;
    placed.linear =
        glm::mat3_cast(turn) * glm::mat3(bound_.SceneFromNode(node)) * pose_.metres_per_unit;
    placed.position = pose_.Place(*placed.carrier, bound_.Position(node));
  }

  bool IsSavedElsewhere(int node) const {
    return saved_[node].rotation != bound_.nodes()[node].rotation || IsSavedShifted(node);
  }

  bool IsSavedShifted(int node) const {
    return saved_[node].translation != bound_.nodes()[node].translation;
  }

  // Whether a point of the T-pose stays fixed in the frames of both movers, however they turn.
  bool IsPivot(const Placed& child, const Placed& parent, bool is_leaf) const {
    if (!parent.carrier) return false;
    const auto is_on_roll_axis = [&](const Placed& placed) {
      if (placed.mover < kFirstTwistMover) return true;
      const Vec3 offset = child.position - pose_.humanoid.position[*placed.carrier];
      const Vec3 axis = *placed.carrier < Bone::kUpperLegL ? measure::kRightward : kUp;
      return glm::length(Perpendicular(offset, axis)) < kSamePlace;
    };
    if (child.mover == parent.mover) return true;
    if (child.carrier == parent.carrier) {
      return is_leaf || (is_on_roll_axis(child) && is_on_roll_axis(parent));
    }
    const Bone bone = *child.carrier;
    const std::optional<Bone> above = ParentBone(bone);
    const bool hand_is_absent =
        (above == Bone::kHandL || above == Bone::kHandR) && !map_.Has(*above);
    return map_.MappedParent(bone) == parent.carrier && !hand_is_absent &&
           is_on_roll_axis(parent) &&
           glm::distance(child.position, pose_.humanoid.position[bone]) < kSamePlace;
  }

  Anchor AnchorOf(const Placed& placed) const {
    if (!placed.carrier) return {Bone::kHips, kSceneMover, placed.position};
    Bone origin = *placed.carrier;
    while (origin > Bone::kToeR) origin = *ParentBone(origin);
    const Mover mover = origin == *placed.carrier ? placed.mover : static_cast<Mover>(origin);
    return {origin, mover, placed.position - pose_.humanoid.position[origin]};
  }

  void AddJoint(int node) {
    Placed& placed = nodes_[node];
    const Placed& parent = ParentOf(node);
    const std::optional<Bone> bone = map_.BoneAt(node);
    const bool moves_no_bone = std::ranges::none_of(
        kBones, [&](Bone other) { return bound_.IsAtOrAbove(node, map_[other]); });
    const bool in_finger = parent.carrier > Bone::kToeR;
    const bool translates =
        bone == Bone::kHips || (is_stretched_ && bone && *bone <= Bone::kToeR) ||
        (!in_finger && !IsPivot(placed, parent, moves_no_bone)) || IsSavedShifted(node);
    placed.joint = static_cast<int>(plan_.joints.size());
    plan_.joints.push_back({bound_.Name(node), node, bone, parent.joint, translates});

    RotationDrive& rotation = plan_.drive.rotations.emplace_back();
    rotation.mover = placed.mover;
    rotation.parent = parent.mover;
    rotation.is_normalised = placed.mover < kBoneCount && parent.mover < kBoneCount &&
                             ParentBone(*placed.carrier) == parent.carrier;
    const Quat after = placed.rotation * glm::conjugate(HalfTurnOf(saved_[node].scale));
    for (int column = 0; column < 4; ++column) {
      Quat basis(0, 0, 0, 0);
      basis[column] = 1;
      const Quat image = glm::conjugate(parent.rotation) * basis * after;
      rotation.columns[column] = {image.x, image.y, image.z, image.w};
    }
    if (bone) plan_.body_from_bone[*bone] = after;
    if (translates) {
      plan_.drive.translations.push_back(
          {AnchorOf(placed), AnchorOf(parent), glm::inverse(parent.linear)});
    }
  }

  void PlanStretches() {
    for (const Joint& joint : plan_.joints) {
      const int above = joint.parent < 0 ? kNoNode : plan_.joints[joint.parent].node;
      glm::mat4 between = joint.parent < 0 ? glm::mat4(scene_.linear) : glm::mat4(1);
      for (const int node : bound_.Between(above, joint.node)) between *= LocalMatrix(saved_[node]);
      const Node& node = saved_[joint.node];
      plan_.drive.stretches.push_back(
          {joint.parent, between, node.translation, node.scale, joint.translates});
    }
  }

  const std::vector<Node>& saved_;
  const Skeleton& bound_;
  const BoneMap& map_;
  const TPoseFit& pose_;
  const bool is_stretched_ = IsStretched(bound_, map_);
  const Placed scene_{.rotation = pose_.body_from_scene,
                      .linear = glm::mat3_cast(pose_.body_from_scene) * pose_.metres_per_unit};
  std::vector<Placed> nodes_;
  DrivePlan plan_;
};

}  // namespace

DrivePlan PlanDrive(const std::vector<Node>& saved, const Skeleton& bound, const BoneMap& map,
                    const std::vector<std::optional<Bone>>& carriers,
                    const std::vector<TwistBone>& twists, const TPoseFit& pose) {
  return DrivePlanner(saved, bound, map, pose).Plan(carriers, twists);
}

}  // namespace sinew
