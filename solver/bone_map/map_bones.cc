#include "solver/bone_map/map_bones.h"

#include "solver/bone_map/by_name.h"

namespace sinew {

absl::StatusOr<BoneMap> MapBones(const Model& model, const Figure& figure,
                                 const RigOptions& options,
                                 std::vector<std::string>& /*warnings*/) {
  BoneMap map;
  if (absl::Status status = MapByOverrides(figure, options.bone_overrides, map); !status.ok()) {
    return status;
  }
  MapByTable(model.declared_bones, map);
  if (!model.declared_bones[Bone::kHips]) MapByPresets(figure, map);
  std::string missing;
  for (const Bone bone :
       {Bone::kHips, Bone::kHead, Bone::kUpperArmL, Bone::kUpperArmR, Bone::kForearmL,
        Bone::kForearmR, Bone::kUpperLegL, Bone::kUpperLegR, Bone::kLowerLegL, Bone::kLowerLegR}) {
    if (!map.Has(bone)) missing += (missing.empty() ? "" : ", ") + std::string(BoneName(bone));
  }
  if (!missing.empty()) return absl::InvalidArgumentError("not a humanoid: found no " + missing);
  return map;
}

}  // namespace sinew
