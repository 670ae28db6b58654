#include "apps/rig_flags/rig_flags.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "base/line_reader.h"
#include "base/status_macros.h"
#include "formats/overrides/overrides_file.h"
#include "sinew/convert_geometry.h"
#include "sinew/convert_rig.h"
#include "sinew/import.h"

namespace sinew {
namespace {

absl::Status InFile(const std::string& path, const absl::Status& status) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", status.message()));
}

v1::RigOverrides ToOverrides(const RigOptions& options) {
  v1::RigOverrides overrides;
  for (const Bone bone : kBones) {
    if (!options.bone_overrides[bone].empty()) {
      v1::BoneMapping& mapping = *overrides.add_bones();
      mapping.set_bone(std::string(BoneName(bone)));
      mapping.set_node(options.bone_overrides[bone]);
    }
    for (const Role role : kRoles) {
      const auto& [axis, rest] = options.axis_overrides[bone][role];
      if (!axis && !rest) continue;
      v1::BoneAxis& entry = *overrides.add_axes();
      entry.set_bone(std::string(BoneName(bone)));
      entry.set_role(std::string(RoleName(role)));
      if (axis) ToProto(*axis, *entry.mutable_axis());
      if (rest) entry.set_rest(*rest);
    }
  }
  return overrides;
}

}  // namespace

void RigFlags::Declare(Flags& flags) {
  flags.Add("--bone", &bones_, "Take this node for this bone, such as hand_l=Palm.L; repeatable")
      .ValueName("BONE=NODE");
  flags.Add("--overrides", &files_, "Bones and axes as JSON, or axes as XML; repeatable")
      .ValueName("FILE");
  flags
      .Add("--min-limb-length", &min_limb_length_,
           "The least distance between limb bones that topology finds (0.03)")
      .ValueName("METRES")
      .Between(0.001, 1);
  flags.Add("--no-structure", &no_structure_, "Never map bones by the skeleton's shape alone");
}

absl::StatusOr<v1::RigOverrides> RigFlags::Overrides() const {
  RigOptions options;
  for (const std::string& path : files_) {
    ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path));
    if (absl::Status read = ReadOverrides(text, options); !read.ok()) return InFile(path, read);
  }
  for (const std::string& pair : bones_) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos || equals + 1 == pair.size()) {
      return UsageError(absl::StrCat("--bone: '", pair, "' is not BONE=NODE"));
    }
    const absl::StatusOr<Bone> bone = ParseBone(pair.substr(0, equals));
    if (!bone.ok()) return UsageError(absl::StrCat("--bone: ", bone.status().message()));
    options.bone_overrides[*bone] = pair.substr(equals + 1);
  }
  v1::RigOverrides overrides = ToOverrides(options);
  if (min_limb_length_) overrides.set_min_limb_length(static_cast<float>(*min_limb_length_));
  overrides.set_disable_structure(no_structure_);
  return overrides;
}

absl::StatusOr<LoadedRig> RigFlags::Load(const std::string& path) const {
  ASSIGN_OR_RETURN(const v1::RigOverrides overrides, Overrides());
  ASSIGN_OR_RETURN(const RigOptions options, RigOptionsFromProto(overrides));
  ASSIGN_OR_RETURN(Model model, ImportModelFile(path));
  const auto rig = Rig::Create(model, options);
  if (!rig.ok()) return InFile(path, rig.status());
  return LoadedRig{std::move(model), *rig};
}

}  // namespace sinew
