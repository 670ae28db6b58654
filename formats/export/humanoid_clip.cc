#include "formats/export/exporters.h"
#include "sinew/convert_geometry.h"

namespace sinew {

absl::StatusOr<HumanoidClip> HumanoidClip::From(const Clip& clip) {
  const auto& joints = clip.layout().joints();
  bool is_normalised = joints.size() == kBoneCount && joints[0].translates();
  for (int i = 0; is_normalised && i < kBoneCount; ++i) {
    is_normalised = joints[i].name() == BoneName(kBones[i]);
  }
  if (!is_normalised) return absl::InvalidArgumentError("BVH and VRMA need normalised poses");
  return HumanoidClip(clip);
}

Vec3 HumanoidClip::Offset(Bone bone) const {
  const v1::Joint& joint = clip_->layout().joints(static_cast<int>(bone));
  return FromProto(joint.rest().position()) * Vec3(-scale_, scale_, -scale_);
}

Vec3 HumanoidClip::HipsPosition(const Key& key) {
  return (key.root * (key.scale * key.translations.front())) * Vec3(-1, 1, -1);
}

Quat HumanoidClip::Rotation(const Key& key, Bone bone) {
  const Quat& local = key.rotations[static_cast<std::size_t>(bone)];
  return HalfTurned(bone == Bone::kHips ? key.root.orientation * local : local);
}

}  // namespace sinew
