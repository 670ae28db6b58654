#ifndef SINEW_APPS_VMC_HUMANOID_VIEW_H_
#define SINEW_APPS_VMC_HUMANOID_VIEW_H_

#include <absl/status/statusor.h>

#include <glm/mat4x4.hpp>
#include <optional>
#include <vector>

#include "formats/export/clip.h"
#include "sinew/bone.h"
#include "sinew/v1/pose.pb.h"
#include "sinew/v1/rig.pb.h"

namespace sinew::vmc {

// A receiver of VMC holds the VRM itself, so a VRM's poses are taken in the file's own frames. Any
// other rig's are taken normalised, which suits whatever VRM the receiver shows.
v1::PoseSpace PoseSpaceFor(const v1::Rig& rig);

// An avatar as a program sees it that knows only the humanoid bones.
class HumanoidView {
 public:
  // `layout` is in PoseSpaceFor(rig).
  static absl::StatusOr<HumanoidView> Create(const v1::Rig& rig, const v1::Layout& layout);

  const v1::Layout& layout() const { return layout_; }

  // Each bone's transform from its parent, in Unity's axes and at the model's own size. The hips'
  // holds the avatar's whole place in the world. Raw transforms replace those of the model's nodes;
  // normalised ones are for a skeleton without rest rotations.
  PerBone<std::optional<Transform>> UnityLocals(const Key& pose, bool normalised) const;

  // Each bone's joint in the world, with its turn from the T-pose facing -Z.
  PerBone<std::optional<Transform>> InWorld(const Key& pose) const;

 private:
  struct SentBone {
    Bone bone;
    int joint;
    int above;  // The joint of the nearest ancestor that is sent, or -1.
  };

  HumanoidView() = default;
  std::vector<glm::mat4> SceneFromJoints(const Key& pose, const glm::mat4& scene_from_file) const;
  glm::mat4 RestOfParentNode(int joint) const;

  v1::Layout layout_;
  bool faces_plus_z_ = false;
  std::vector<SentBone> bones_;
  std::vector<glm::mat4> rest_;  // Scene from joint.
};

}  // namespace sinew::vmc

#endif  // SINEW_APPS_VMC_HUMANOID_VIEW_H_
