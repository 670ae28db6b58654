#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <span>

#include "base/status_macros.h"
#include "formats/import/common/bvh.h"
#include "formats/import/common/xz.h"

namespace sinew::import {
namespace {

constexpr float kShortestPerson = 1.25F;
constexpr float kTallestPerson = 2.15F;
constexpr float kUsualPerson = 1.7F;
constexpr std::size_t kMostJointsCompared = 1000;

struct FigureBounds {
  float Longest() const { return std::max({high.x - low.x, high.y - low.y, high.z - low.z}); }

  Vec3 low{0};
  Vec3 high{0};
};

FigureBounds BoundsAround(std::span<const Vec3> points) {
  FigureBounds bounds;
  for (const Vec3& point : points) {
    bounds.low = glm::min(bounds.low, point);
    bounds.high = glm::max(bounds.high, point);
  }
  return bounds;
}

// The joints from the first fork on, relative to it, so that a reference node far away is left out.
std::vector<Vec3> PointsAboutPelvis(std::span<const Node> nodes) {
  std::vector<int> child_counts(nodes.size());
  std::vector<Transform> scene_from_node;
  for (const Node& node : nodes) {
    const Transform local{node.translation, node.rotation};
    scene_from_node.push_back(node.parent < 0 ? local : scene_from_node[node.parent] * local);
    if (node.parent >= 0) ++child_counts[node.parent];
  }
  const auto fork = std::ranges::find_if(child_counts, [](int count) { return count > 1; });
  const std::size_t pelvis = fork == child_counts.end() ? 0 : fork - child_counts.begin();
  std::vector<Vec3> points;
  for (std::size_t i = pelvis; i < nodes.size(); ++i) {
    points.push_back(scene_from_node[i].position - scene_from_node[pelvis].position);
  }
  return points;
}

float MeanMirrorGap(std::span<const Vec3> points, int axis) {
  float sum = 0;
  for (Vec3 mirrored : points) {
    mirrored[axis] = -mirrored[axis];
    float nearest = std::numeric_limits<float>::max();
    for (const Vec3& point : points) nearest = std::min(nearest, glm::distance(point, mirrored));
    sum += nearest;
  }
  return sum / static_cast<float>(points.size());
}

// A body has two like sides, and its legs and trunk leave the pelvis in opposite directions. A
// skeleton whose bones all lie along their own axis, as 3D programs export it, fails one or both.
bool IsShapedLikeBody(std::span<const Vec3> points) {
  points = points.first(std::min(points.size(), kMostJointsCompared));
  const FigureBounds bounds = BoundsAround(points);
  const float size = bounds.Longest();
  const auto reach_both_ways = [&](int axis) {
    return std::min(-bounds.low[axis % 3], bounds.high[axis % 3]) / size;
  };
  for (int across = 0; across < 3; ++across) {
    if (reach_both_ways(across) > 0.05F && MeanMirrorGap(points, across) < 0.04F * size &&
        std::max(reach_both_ways(across + 1), reach_both_ways(across + 2)) > 0.2F) {
      return true;
    }
  }
  return false;
}

// BVH states no unit.
void GuessUnit(float height, Model& model) {
  for (const float unit : {0.01F, 1.0F, 0.0254F, 0.001F, 0.1F}) {
    model.metres_per_unit = unit;
    if (height * unit >= kShortestPerson && height * unit <= kTallestPerson) return;
  }
  model.metres_per_unit = height > 1e-6F ? kUsualPerson / height : 1;
  model.warnings.emplace_back(
      "no common unit gives the figure a person's size, so it is made 1.7 m");
}

}  // namespace

Transform ParentFromJoint(const BvhJoint& joint, BvhRow row) {
  Transform local{.position = joint.offset};
  std::size_t column = joint.first_column;
  for (const BvhChannel& channel : joint.channels) {
    const float value = row[column++];
    if (channel.kind == BvhChannel::Kind::kPosition) {
      local.position[channel.axis] = value + (joint.adds_offset ? joint.offset[channel.axis] : 0);
    } else if (channel.kind == BvhChannel::Kind::kRotation) {
      Vec3 axis{0};
      axis[channel.axis] = 1;
      local.orientation *= glm::angleAxis(glm::radians(value), axis);
    }
  }
  return local;
}

std::vector<Transform> Bvh::SceneFromJoints(BvhRow row) const {
  std::vector<Transform> placed;
  placed.reserve(joints.size());
  for (const BvhJoint& joint : joints) {
    const Transform local = ParentFromJoint(joint, row);
    placed.push_back(joint.parent < 0 ? local : placed[joint.parent] * local);
  }
  return placed;
}

Model ModelFromBvh(const Bvh& bvh) {
  Model model{.format = "bvh"};
  for (const BvhJoint& joint : bvh.joints) {
    model.nodes.push_back({.name = joint.name,
                           .parent = joint.parent,
                           .translation = joint.offset,
                           .is_joint = true});
  }
  if (bvh.frame_count > 0 && !IsShapedLikeBody(PointsAboutPelvis(model.nodes))) {
    for (std::size_t i = 0; i < bvh.joints.size(); ++i) {
      const Transform local = ParentFromJoint(bvh.joints[i], bvh.first_row);
      model.nodes[i].translation = local.position;
      model.nodes[i].rotation = local.orientation;
    }
    model.warnings.emplace_back("the zero pose is not a body's, so the first frame is the rest");
  }
  GuessUnit(BoundsAround(PointsAboutPelvis(model.nodes)).Longest(), model);
  return model;
}

absl::StatusOr<Model> ReadBvhSkeleton(std::string_view bytes, const ImportLimits& limits) {
  ASSIGN_OR_RETURN(const auto lines, UnpackLines(ByteSource::Of(bytes), "BVH", limits.max_bytes));
  Bvh bvh;
  const absl::Status parsed = ParseBvh(
      *lines, limits, [](BvhRow /*row*/) { return absl::OkStatus(); }, bvh);
  // A skeleton needs no row but the first, so a later one of the wrong length does not spoil it.
  if (!parsed.ok() && (!absl::IsOutOfRange(parsed) || bvh.frame_count == 0)) {
    return absl::IsOutOfRange(parsed) ? absl::InvalidArgumentError(parsed.message()) : parsed;
  }
  Model model = ModelFromBvh(bvh);
  if (!parsed.ok()) model.warnings.emplace_back(parsed.message());
  return model;
}

}  // namespace sinew::import
