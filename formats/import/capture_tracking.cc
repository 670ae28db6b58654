#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/files.h"
#include "base/status_macros.h"
#include "formats/import/capture.h"
#include "formats/import/common/bvh.h"
#include "formats/import/files.h"
#include "sinew/import.h"
#include "sinew/rig.h"
#include "solver/rig/measured_rig.h"

namespace sinew {
namespace import {
namespace {

constexpr Vec3 kWorldUp{0, 1, 0};
constexpr float kFleshUnderJoint = 0.06F;
constexpr std::size_t kSurveyedFrames = 400;
constexpr std::size_t kMostCaptureFrames = 2'000'000;

// A capture's figure, measured as a rig.
class CapturedFigure {
 public:
  CapturedFigure(const Bvh& bvh, const Rig& rig) : bvh_(&bvh), rig_(&rig) {
    Pose t_pose;
    WriteRigPose(rig.measured(), {.position = humanoid().position}, {}, 1, t_pose);
    metres_per_unit_ = t_pose.scale;
    for (const Node& node : rig.nodes()) t_pose_from_node_.push_back(node.rotation);
    for (std::size_t i = 0; i < rig.joints().size(); ++i) {
      t_pose_from_node_[rig.joints()[i].node] = t_pose.rotations[i];
    }
    for (std::size_t i = 0; i < t_pose_from_node_.size(); ++i) {
      const int parent = rig.nodes()[i].parent;
      t_pose_from_node_[i] =
          (parent < 0 ? t_pose.root.orientation : t_pose_from_node_[parent]) * t_pose_from_node_[i];
    }
  }

  const Humanoid& humanoid() const { return rig_->measured().humanoid; }

  // The up direction of the figure at rest, in the file's axes.
  Vec3 RestUp() const {
    const int hips = rig_->NodeOf(Bone::kHips).value_or(0);
    Quat scene_from_hips = kNoRotation;
    for (int node = hips; node >= 0; node = rig_->nodes()[node].parent) {
      scene_from_hips = rig_->nodes()[node].rotation * scene_from_hips;
    }
    return scene_from_hips * (glm::conjugate(t_pose_from_node_[hips]) * kWorldUp);
  }

  // Each bone's place in metres and turn from the T-pose, in the file's axes. One that the figure
  // lacks moves with its parent.
  PerBone<Transform> Posed(std::size_t frame) const {
    const std::vector<Transform> joints = bvh_->SceneFromJoints(frame);
    PerBone<Transform> bones{};
    for (const Bone bone : kBones) {
      if (const auto node = rig_->NodeOf(bone)) {
        bones[bone] = {joints[*node].position * metres_per_unit_,
                       joints[*node].orientation * glm::conjugate(t_pose_from_node_[*node])};
      } else if (const auto parent = ParentBone(bone)) {
        bones[bone] =
            bones[*parent] * Transform{humanoid().position[bone] - humanoid().position[*parent]};
      }
    }
    return bones;
  }

 private:
  const Bvh* bvh_;
  const Rig* rig_;
  float metres_per_unit_ = 1;
  std::vector<Quat> t_pose_from_node_;
};

using Survey = std::vector<PerBone<Transform>>;

// The level along `up` on which the body mostly rests, be it on its soles or lying.
float FloorLevel(const Survey& survey, const Humanoid& humanoid, const Vec3& up) {
  std::vector<float> lowest;
  for (const PerBone<Transform>& bones : survey) {
    float level = std::numeric_limits<float>::max();
    for (const Bone bone : kBones) {
      if (bone > Bone::kToeR) break;
      const float under = bone >= Bone::kFootL ? humanoid.position[bone].y : kFleshUnderJoint;
      level = std::min(level, glm::dot(bones[bone].position, up) - under);
    }
    lowest.push_back(level);
  }
  const auto quartile = lowest.begin() + (std::ssize(lowest) / 4);
  std::ranges::nth_element(lowest, quartile);
  return *quartile;
}

Vec3 NearestSignedAxis(const Vec3& direction) {
  int largest = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (std::abs(direction[axis]) > std::abs(direction[largest])) largest = axis;
  }
  Vec3 result{0};
  result[largest] = std::copysign(1.0F, direction[largest]);
  return result;
}

// BVH states no up axis, and the motion's may differ from the zero pose's. A body that stays along
// another axis is standing in such a file, unless it is plainly lying on the zero pose's floor.
Vec3 FindCaptureUp(const Survey& survey, const CapturedFigure& figure) {
  Vec3 feet_to_head{0};
  for (const PerBone<Transform>& bones : survey) {
    feet_to_head += bones[Bone::kHead].position -
                    (bones[Bone::kFootL].position + bones[Bone::kFootR].position) / 2.0F;
  }
  feet_to_head /= static_cast<float>(survey.size()) * figure.humanoid().position[Bone::kHead].y;
  const Vec3 rest_up = NearestSignedAxis(figure.RestUp());
  const Vec3 body_up = NearestSignedAxis(feet_to_head);
  if (glm::dot(feet_to_head, body_up) < 0.6F) return rest_up;
  const float rest_gap = std::abs(FloorLevel(survey, figure.humanoid(), rest_up));
  const float body_gap = std::abs(FloorLevel(survey, figure.humanoid(), body_up));
  return rest_gap < std::min(body_gap, 0.2F) ? rest_up : body_up;
}

Transform WorldFromCapture(const Bvh& bvh, const CapturedFigure& figure) {
  Survey survey;
  const std::size_t step = 1 + (bvh.frame_count / kSurveyedFrames);
  for (std::size_t i = 0; i < bvh.frame_count; i += step) survey.push_back(figure.Posed(i));
  const Vec3 up = FindCaptureUp(survey, figure);
  return {-FloorLevel(survey, figure.humanoid(), up) * kWorldUp, Quat(up, kWorldUp)};
}

TrackingFrame TrackFigure(const PerBone<Transform>& bones, const Humanoid& humanoid,
                          const Transform& world_from_capture, CaptureTrackers trackers) {
  const auto device = [&](Bone bone, const Transform& bone_from_device = {}) {
    Transform pose = world_from_capture * bones[bone] * bone_from_device;
    pose.orientation = glm::normalize(pose.orientation);
    return TrackedPose{.pose = pose};
  };
  TrackingFrame frame;
  frame.head = device(Bone::kHead, {humanoid.eyes - humanoid.position[Bone::kHead]});
  for (const Side side : kSides) {
    // OpenXR's wrist has -Z toward the fingers, which in the T-pose point along X.
    const float turn = (side == kLeft ? 0.5F : -0.5F) * std::numbers::pi_v<float>;
    frame.hands[side].wrist =
        device(OnSide(Bone::kHandL, side), {.orientation = glm::angleAxis(turn, kWorldUp)});
  }
  if (trackers != CaptureTrackers::kNone) frame.tracker(Tracker::kHips) = device(Bone::kHips);
  if (trackers == CaptureTrackers::kHipsAndFeet) {
    frame.tracker(Tracker::kLeftFoot) = device(Bone::kFootL);
    frame.tracker(Tracker::kRightFoot) = device(Bone::kFootR);
  }
  return frame;
}

absl::Status CheckMotion(const Bvh& bvh) {
  if (bvh.frame_count == 0) return absl::InvalidArgumentError("the BVH has no frames");
  if (bvh.frame_count > kMostCaptureFrames) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the BVH is over the limit of ", kMostCaptureFrames, " frames"));
  }
  if (bvh.frame_seconds <= 0 || bvh.frame_seconds > 5) {
    return absl::InvalidArgumentError(
        absl::StrCat("the BVH's Frame Time of ", bvh.frame_seconds, " is not a frame's seconds"));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace import

absl::StatusOr<std::vector<TrackingFrame>> TrackingFromBvh(std::string_view bytes,
                                                           CaptureTrackers trackers) {
  ASSIGN_OR_RETURN(const import::Bvh bvh, import::ParseBvh(bytes, {}));
  RETURN_IF_FAILED(import::CheckMotion(bvh));
  ASSIGN_OR_RETURN(const auto rig, Rig::Create(import::ModelFromBvh(bvh)));

  const import::CapturedFigure figure(bvh, *rig);
  const Transform world_from_capture = import::WorldFromCapture(bvh, figure);
  std::vector<TrackingFrame> frames;
  frames.reserve(bvh.frame_count);
  for (std::size_t i = 0; i < bvh.frame_count; ++i) {
    frames.push_back(
        import::TrackFigure(figure.Posed(i), figure.humanoid(), world_from_capture, trackers));
    frames.back().time_ns = std::llround(static_cast<double>(i) * bvh.frame_seconds * 1e9);
  }
  return frames;
}

absl::StatusOr<std::vector<TrackingFrame>> TrackingFromBvhFile(const std::filesystem::path& path,
                                                               CaptureTrackers trackers) {
  const absl::StatusOr<std::string> bytes = ReadWholeFile(path);
  if (!bytes.ok()) return import::NamingPath(path, bytes.status());
  auto frames = TrackingFromBvh(*bytes, trackers);
  if (!frames.ok()) return import::NamingPath(path, frames.status());
  return frames;
}

}  // namespace sinew
