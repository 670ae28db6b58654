#include "formats/import/capture.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/spill_buffer.h"
#include "base/status_macros.h"
#include "formats/import/common/bvh.h"
#include "formats/import/common/content.h"
#include "formats/import/common/xz.h"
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
constexpr std::size_t kMostUnpackedBytes = std::size_t{1} << 30U;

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
  PerBone<Transform> Posed(BvhRow row) const {
    const std::vector<Transform> joints = bvh_->SceneFromJoints(row);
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

Transform WorldFromCapture(const Survey& survey, const CapturedFigure& figure) {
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
  if (bvh.frame_seconds <= 0 || bvh.frame_seconds > 5) {
    return absl::InvalidArgumentError(
        absl::StrCat("the BVH's Frame Time of ", bvh.frame_seconds, " is not a frame's seconds"));
  }
  return absl::OkStatus();
}

// A capture that has been read. Its floor and up axis depend on all of its rows.
class Capture {
 public:
  absl::Status Read(LineReader& lines) {
    const auto keep = [&](BvhRow row) {
      if (std::max(bvh_.stated_frames, bvh_.frame_count) > kMostCaptureFrames) {
        return PastLimit("frames", kMostCaptureFrames);
      }
      return rows_.Append({reinterpret_cast<const char*>(row.data()), row.size_bytes()});
    };
    RETURN_IF_FAILED(ParseBvh(lines, {}, keep, bvh_));
    RETURN_IF_FAILED(CheckMotion(bvh_));
    ASSIGN_OR_RETURN(rig_, Rig::Create(ModelFromBvh(bvh_)));
    return absl::OkStatus();
  }

  absl::Status Track(CaptureTrackers trackers, const CaptureVisitor& visit) const {
    const CapturedFigure figure(bvh_, *rig_);
    Survey survey;
    const std::size_t step = 1 + (bvh_.frame_count / kSurveyedFrames);
    for (std::size_t i = 0; i < bvh_.frame_count; i += step) {
      ASSIGN_OR_RETURN(survey.emplace_back(), Posed(figure, i));
    }
    const Transform world_from_capture = WorldFromCapture(survey, figure);
    for (std::size_t i = 0; i < bvh_.frame_count; ++i) {
      ASSIGN_OR_RETURN(const PerBone<Transform> bones, Posed(figure, i));
      TrackingFrame frame = TrackFigure(bones, figure.humanoid(), world_from_capture, trackers);
      frame.time_ns = std::llround(static_cast<double>(i) * bvh_.frame_seconds * 1e9);
      RETURN_IF_FAILED(visit(frame, bvh_.frame_count));
    }
    return absl::OkStatus();
  }

  const std::vector<std::string>& warnings() const { return bvh_.warnings; }

 private:
  absl::StatusOr<PerBone<Transform>> Posed(const CapturedFigure& figure, std::size_t frame) const {
    std::vector<float> row(bvh_.column_count);
    const std::size_t bytes = row.size() * sizeof(float);
    RETURN_IF_FAILED(rows_.ReadAt(frame * bytes, {reinterpret_cast<char*>(row.data()), bytes}));
    return figure.Posed(row);
  }

  Bvh bvh_;
  SpillBuffer rows_;
  std::shared_ptr<const Rig> rig_;
};

}  // namespace
}  // namespace import

absl::StatusOr<MotionText> OpenMotionText(std::unique_ptr<ByteSource> bytes,
                                          const std::string& path) {
  auto lines = import::UnpackLines(std::move(bytes), path, import::kMostUnpackedBytes);
  RETURN_IF_FAILED(lines);
  for (std::string line;;) {
    ASSIGN_OR_RETURN(const bool more, (*lines)->Next(line));
    if (more && import::IsBlankOrComment(line)) continue;
    // The suffix only chooses the error for a file that is neither.
    const bool is_capture =
        more &&
        (import::OpensBvh(line) || (path.ends_with(".bvh") && line.find('{') == std::string::npos));
    if (more) (*lines)->PutBack(std::move(line));
    return MotionText{*std::move(lines), is_capture};
  }
}

absl::Status TrackCapture(LineReader& lines, CaptureTrackers trackers, const CaptureVisitor& visit,
                          const std::function<void(const std::string&)>& warn) {
  import::Capture capture;
  if (const absl::Status read = capture.Read(lines); !read.ok()) {
    return import::NamingPath(lines.path(), read);
  }
  for (const std::string& warning : capture.warnings()) warn(lines.path() + ": " + warning);
  return capture.Track(trackers, visit);
}

}  // namespace sinew
