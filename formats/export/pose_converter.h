#ifndef SINEW_FORMATS_EXPORT_POSE_CONVERTER_H_
#define SINEW_FORMATS_EXPORT_POSE_CONVERTER_H_

#include <absl/status/statusor.h>

#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "formats/export/clip.h"
#include "sinew/posing.h"
#include "sinew/rig.h"
#include "sinew/v1/pose.pb.h"

namespace sinew {

// Turns recorded poses of either space, with or without fingers, into those that an animation
// format needs.
class PoseConverter {
 public:
  // `rig` is the avatar's, or null to measure one from the layout, taking the scale of its `first`
  // frame for the unit. Refuses a rig that lacks the layout's nodes.
  static absl::StatusOr<PoseConverter> Create(const v1::Layout& layout, const v1::PoseFrame& first,
                                              std::shared_ptr<const Rig> rig,
                                              const v1::PoseFormat& wanted);

  const v1::Layout& layout() const { return layout_; }  // Of the converted frames.
  // Keeps the times and the face. The frame must not be compact.
  absl::Status Convert(v1::PoseFrame& frame) const;

 private:
  // A bone, as a joint of the recording.
  struct Source {
    int joint;
    glm::mat4 joint_from_t_pose;
  };

  PoseConverter() = default;
  absl::Status MeasureRig(float metres_per_unit);
  absl::Status FindSources();
  NormalisedPose FromRigSpace(const Key& key) const;
  NormalisedPose FromNormalisedSpace(const Key& key) const;

  v1::Layout recorded_;
  v1::Layout layout_;
  std::shared_ptr<const Rig> rig_;  // Null if frames stay as they are.
  PerBone<std::optional<Source>> sources_{};
  // Where normalised poses go onto a rig that was given, which may be of another build.
  std::optional<PerBone<Vec3>> recorded_t_pose_;
};

}  // namespace sinew

#endif  // SINEW_FORMATS_EXPORT_POSE_CONVERTER_H_
