#include "tests/solver/support/figure.h"

#include <algorithm>
#include <map>

#include "sinew/import.h"
#include "solver/math/node_matrices.h"
#include "solver/math/segments.h"
#include "solver/rig/equipment/equipped_rig.h"
#include "solver/rig/measured_rig.h"
#include "tests/support/paths.h"
#include "tools/mannequin/mannequin.h"
#include "tools/sheet/sheet.h"

namespace sinew::test {
namespace {

constexpr float kCellSize = 0.005F;
constexpr int kCells = 1000;  // Along each side, about the origin.
constexpr std::size_t kJudgedVertices = 150;

bool IsMannequin(const std::string& name) { return name.find('.') == std::string::npos; }

int CellOf(const Vec3& point, int axis) {
  const auto index = [&](int along) {
    return std::clamp(static_cast<int>(point[along % 3] / kCellSize + 0.5F * kCells), 0,
                      kCells - 1);
  };
  return index(axis + 1) * kCells + index(axis + 2);
}

// The bone that each node hangs from.
std::vector<Bone> BonesOfNodes(const Rig& rig) {
  std::vector<Bone> bones;
  for (const Node& node : rig.nodes()) {
    Bone own = node.parent < 0 ? Bone::kHips : bones[node.parent];
    for (const Bone bone : kBones) {
      if (rig.NodeOf(bone) == static_cast<int>(bones.size())) own = bone;
    }
    bones.push_back(own);
  }
  return bones;
}

bool IsInArm(Bone bone, Bone from) {
  return (bone >= from && bone <= Bone::kHandR) || (bone >= Bone::kThumb1L && bone != Bone::kJaw);
}

}  // namespace

Dummy::Dummy(const std::string& name)
    : model(IsMannequin(name) ? MakeMannequin({.bulk = name == "mannequin" ? 1 : 1.3F})
                              : ImportModelFile(SharedPath("rigs/" + name)).value()),
      rig(RigOf(model)) {}

Wearer Dummy::Wear(AvatarConfig config) const {
  config.settings.scale = config.settings.scale.value_or(1);
  const float scale = *config.settings.scale;
  Wearer wearer(config, rig);
  wearer.frame.head = At(rig->measured().humanoid.eyes * scale);
  for (const Side side : kSides) {
    const Vec3 reach = Vec3(side == kLeft ? -0.5F : 0.5F, -0.5F, -0.35F) * arm_length();
    wearer.frame.hands[side].wrist = At((Joint(OnSide(Bone::kUpperArmL, side)) + reach) * scale);
  }
  return wearer;
}

void OnEachBuild::SetUp() {
  if (!IsMannequin(GetParam())) {
    SKIP_WITHOUT_SHARED();
  }
  static std::map<std::string, Dummy> loaded;
  dummy_ = &loaded.try_emplace(GetParam(), GetParam()).first->second;
}

std::vector<std::string> Builds() {
  return {"mannequin", "stout mannequin", "vrm0_cryptovoxels.vrm", "rpm_male_emissive.glb"};
}

std::string NameOfBuild(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param.substr(0, info.param.find('.'));
  std::ranges::replace(name, ' ', '_');
  return name;
}

const Item& Shipped(const std::string& name) {
  return *std::ranges::find(ShippedItems(), name, &Item::name);
}

AvatarConfig Carrying(std::vector<EquippedItem> items) {
  return {.equipment = {.items = std::move(items)}};
}

void WearTrackers(const Dummy& dummy, TrackingFrame& frame) {
  frame.tracker(Tracker::kHips) = At(dummy.Joint(Bone::kHips));
  frame.tracker(Tracker::kChest) = At(dummy.Joint(Bone::kUpperChest));
  frame.tracker(Tracker::kLeftFoot) = At(dummy.Joint(Bone::kFootL));
  frame.tracker(Tracker::kRightFoot) = At(dummy.Joint(Bone::kFootR));
  frame.tracker(Tracker::kLeftKnee) = At(dummy.Joint(Bone::kLowerLegL));
  frame.tracker(Tracker::kRightKnee) = At(dummy.Joint(Bone::kLowerLegR));
}

float DepthInBody(const Solver& solver, const Pose& pose, const std::vector<Capsule>& capsules) {
  float depth = -1;
  for (const auto& [part, obstacle] : solver.PosedCapsules(pose)) {
    if (part >= BodyPart::kUpperArmL) continue;
    for (const Capsule& capsule : capsules) depth = std::max(depth, -Gap(capsule, obstacle));
  }
  return depth;
}

float ArmDepth(const Solver& solver, const Pose& pose, Side side) {
  const auto parts = solver.PosedCapsules(pose);
  const auto of = [&](BodyPart left) {
    return parts[static_cast<int>(OnSide(left, side))].capsule;
  };
  const MeasuredRig& rig = solver.rig()->measured();
  Capsule upper = of(BodyPart::kUpperArmL);
  upper.start = Lerp(upper.start, upper.end,
                     EquippedRig(rig.humanoid, rig.shape, {}).arms[side].buried_share);
  return DepthInBody(solver, pose, {upper, of(BodyPart::kForearmL), of(BodyPart::kHandL)});
}

std::vector<Capsule> ItemCapsules(const Wearer& wearer, int index) {
  std::vector<Capsule> capsules = wearer.solver.config().equipment.items.at(index).item.capsules;
  for (Capsule& capsule : capsules) capsule = Placed(wearer.pose.items.at(index), capsule);
  return capsules;
}

MeshJudge::MeshJudge(const Dummy& dummy, const Pose& pose)
    : dummy_(dummy), node_from_scene_(SceneFromNodes(dummy.model.nodes)) {
  for (glm::mat4& matrix : node_from_scene_) matrix = glm::inverse(matrix);
  for (std::vector<Span>& spans : spans_) spans.resize(static_cast<std::size_t>(kCells) * kCells);
  const std::vector<Bone> bones = BonesOfNodes(*dummy.rig);
  const std::vector<glm::mat4> moves = Moves(pose);
  const std::vector<Vertex>& vertices = dummy.model.vertices;
  for (const auto& corners : dummy.model.triangles) {
    const auto in_arm = [&](std::uint32_t i) {
      return IsInArm(bones[vertices[i].nodes[0]], Bone::kUpperArmL);
    };
    if (std::ranges::any_of(corners, in_arm)) continue;
    AddTriangle(Skinned(moves, vertices[corners[0]]), Skinned(moves, vertices[corners[1]]),
                Skinned(moves, vertices[corners[2]]));
  }
  for (const Side side : kSides) {
    std::vector<Vertex> all = vertices;
    std::erase_if(all, [&](const Vertex& vertex) {
      return !IsInArm(bones[vertex.nodes[0]], Bone::kForearmL) ||
             SideOf(bones[vertex.nodes[0]]) != side;
    });
    for (std::size_t i = 0; i < all.size(); i += all.size() / kJudgedVertices + 1) {
      arms_[side].push_back(all[i]);
    }
  }
}

std::vector<glm::mat4> MeshJudge::Moves(const Pose& pose) const {
  std::vector<glm::mat4> moves = ShotOf(*dummy_.rig, pose).world_from_node;
  for (std::size_t node = 0; node < moves.size(); ++node) moves[node] *= node_from_scene_[node];
  return moves;
}

Vec3 MeshJudge::Skinned(const std::vector<glm::mat4>& moves, const Vertex& vertex) {
  Vec3 point(0);
  for (std::size_t i = 0; i < vertex.nodes.size() && vertex.weights[i] > 0; ++i) {
    point += vertex.weights[i] * Vec3(moves[vertex.nodes[i]] * glm::vec4(vertex.position, 1));
  }
  return point;
}

void MeshJudge::AddTriangle(const Vec3& a, const Vec3& b, const Vec3& c) {
  const int steps = 1 + static_cast<int>(2 * std::max(Length(b - a), Length(c - a)) / kCellSize);
  for (int i = 0; i <= steps; ++i) {
    for (int j = 0; i + j <= steps; ++j) {
      const Vec3 point = a + ((b - a) * static_cast<float>(i) + (c - a) * static_cast<float>(j)) /
                                 static_cast<float>(steps);
      for (int axis = 0; axis < 3; ++axis) {
        Span& span = spans_[axis][CellOf(point, axis)];
        span = {std::min(span.low, point[axis]), std::max(span.high, point[axis])};
      }
    }
  }
}

float MeshJudge::Depth(const Vec3& point) const {
  float depth = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Span& span = spans_[axis][CellOf(point, axis)];
    // Seen from the side, a trunk has holes where its arms were.
    if (axis == 0 && span.high - span.low < 0.03F) continue;
    depth = std::min({depth, point[axis] - span.low, span.high - point[axis]});
  }
  return std::max(depth, 0.0F);
}

std::array<float, 2> MeshJudge::FrontAndBack(const Vec3& point) const {
  const Span& span = spans_[2][CellOf(point, 2)];
  return {span.low, span.high};
}

float MeshJudge::ArmDepth(const Pose& pose, Side side) const {
  const std::vector<glm::mat4> moves = Moves(pose);
  float depth = 0;
  for (const Vertex& vertex : arms_[side]) depth = std::max(depth, Depth(Skinned(moves, vertex)));
  return depth;
}

}  // namespace sinew::test
