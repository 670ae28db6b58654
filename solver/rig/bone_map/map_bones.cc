#include "solver/rig/bone_map/map_bones.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "solver/rig/bone_map/by_name.h"
#include "solver/rig/bone_map/by_structure.h"
#include "solver/rig/bone_map/by_topology.h"
#include "solver/rig/bone_map/checks.h"
#include "solver/rig/bone_map/extremities.h"
#include "solver/rig/bone_map/misnamed.h"

namespace sinew {
namespace {

constexpr std::array<Bone, 10> kNeededBones = {
    Bone::kHips,     Bone::kHead,      Bone::kUpperArmL, Bone::kUpperArmR, Bone::kForearmL,
    Bone::kForearmR, Bone::kUpperLegL, Bone::kUpperLegR, Bone::kLowerLegL, Bone::kLowerLegR};

bool HasNeededBones(const BoneMap& map) {
  return std::ranges::all_of(kNeededBones, [&](Bone bone) { return map.Has(bone); });
}

// Says what is missing, and offers the nodes from which most of the skeleton hangs.
absl::Status NotHumanoid(const Figure& figure, const BoneMap& map) {
  constexpr std::size_t kMostCandidates = 8;
  const Skeleton& skeleton = figure.skeleton;
  if (skeleton.size() < std::ssize(kNeededBones)) {
    return absl::InvalidArgumentError(
        absl::StrCat("not a humanoid: it has no skeleton, only ", skeleton.size(), " node(s)"));
  }
  std::vector<std::string> missing;
  for (const Bone bone : kNeededBones) {
    if (!map.Has(bone)) missing.emplace_back(BoneName(bone));
  }
  std::vector<int> free;
  for (int node = 0; node < skeleton.size(); ++node) {
    if (figure.IsLiving(node) && !map.BoneAt(node)) free.push_back(node);
  }
  std::ranges::stable_sort(free, std::greater(),
                           [&](int node) { return skeleton.DescendantCount(node); });
  free.resize(std::min(free.size(), kMostCandidates));
  const auto quote = [&](std::string* text, int node) {
    absl::StrAppend(text, "'", skeleton.Name(node), "'");
  };
  return absl::InvalidArgumentError(absl::StrCat(
      "not a humanoid: found no ", absl::StrJoin(missing, ", "),
      free.empty() ? "" : ". If it is one, name bones by overrides; unmapped candidates are ",
      absl::StrJoin(free, ", ", quote)));
}

// A file's table leaves out a bone of the body on purpose, so names only add fingers and face.
void MapByNames(const Model& model, const Figure& figure, BoneMap& map) {
  MapByTable(model.declared_bones, map);
  const bool table_is_whole = model.declared_bones[Bone::kHips] && HasNeededBones(map);
  const BoneMap declared = map;
  MapByPresets(figure, map);
  for (const Bone bone : kBones) {
    if (table_is_whole && bone <= Bone::kToeR && !declared.Has(bone)) map.Drop(bone);
  }
}

absl::Status FindNeededBones(const Figure& figure, const RigOptions& options, BoneMap& map,
                             std::vector<std::string>& warnings) {
  const float min_length = options.min_limb_length / figure.metres_per_unit;
  if (absl::Status status = MendChains(figure, map, warnings); !status.ok()) return status;
  MapLimbsByTopology(figure, min_length, BoneTier::kTopology, map);
  RefitMisnamedLimbs(figure, min_length, map);
  DropMisnamedTrunkBones(figure.skeleton, map);
  MapTrunkEndsByTopology(figure, BoneTier::kTopology, map);
  if (!HasNeededBones(map) && options.map_by_structure) {
    MapLimbsByStructure(figure, min_length, map);
    if (absl::Status status = MendChains(figure, map, warnings); !status.ok()) return status;
    MapLimbsByTopology(figure, min_length, BoneTier::kStructure, map);
    DropMisnamedTrunkBones(figure.skeleton, map);
    MapTrunkEndsByTopology(figure, BoneTier::kStructure, map);
  }
  if (absl::Status status = MendChains(figure, map, warnings); !status.ok()) return status;
  return HasNeededBones(map) ? absl::OkStatus() : NotHumanoid(figure, map);
}

void WarnOfAbsentEnds(const BoneMap& map, std::vector<std::string>& warnings) {
  for (const Bone bone : {Bone::kHandL, Bone::kHandR, Bone::kFootL, Bone::kFootR}) {
    if (map.Has(bone)) continue;
    warnings.push_back(absl::StrCat("there is no ", std::string(BoneName(bone)),
                                    ", so the end of its limb is estimated"));
  }
}

}  // namespace

absl::StatusOr<BoneMap> MapBones(const Model& model, const Figure& figure,
                                 const RigOptions& options, std::vector<std::string>& warnings) {
  BoneMap map;
  if (absl::Status status = MapByOverrides(figure, options.bone_overrides, map); !status.ok()) {
    return status;
  }
  MapByNames(model, figure, map);
  if (absl::Status status = FindNeededBones(figure, options, map, warnings); !status.ok())
    return status;

  const bool by_structure = map.Tier(Bone::kUpperArmL) == BoneTier::kStructure;
  const BoneTier tier = by_structure ? BoneTier::kStructure : BoneTier::kTopology;
  if (map.Tier(Bone::kUpperArmL) != BoneTier::kTable && map.Tier(Bone::kHips) != BoneTier::kTable) {
    MapLinksByTopology(figure, tier, map);
  }
  MapFingers(figure, tier, map);
  if (absl::Status status = MendChains(figure, map, warnings); !status.ok()) return status;
  if (!HasNeededBones(map)) return NotHumanoid(figure, map);
  if (absl::Status status = CheckBuild(figure, map); !status.ok()) return status;
  if (absl::Status status = SettleSides(figure, map, warnings); !status.ok()) return status;
  if (by_structure) MapEyesByPlace(figure, map);
  WarnOfAbsentEnds(map, warnings);
  return map;
}

}  // namespace sinew
