#include "sinew/rig.h"

#include <utility>

#include "solver/bone_map/map_bones.h"
#include "solver/rig/carriers.h"
#include "solver/rig/measured_rig.h"
#include "solver/rig/plan_drive.h"
#include "solver/rig/t_pose.h"

namespace sinew {

std::string_view BoneTierName(BoneTier tier) {
  constexpr std::array<std::string_view, 5> kTierNames = {"override", "vrm", "preset", "topology",
                                                          "structure"};
  return kTierNames[static_cast<std::size_t>(tier)];
}

absl::StatusOr<std::shared_ptr<const Rig>> Rig::Create(const Model& model,
                                                       const RigOptions& options) {
  auto rig = std::make_unique<MeasuredRig>();
  rig->nodes = model.nodes;
  rig->warnings = model.warnings;
  const Figure figure = MakeFigure(model, model.nodes);
  const absl::StatusOr<BoneMap> map = MapBones(model, figure, options, rig->warnings);
  if (!map.ok()) return map.status();
  rig->bones = *map;

  const std::vector<std::optional<Bone>> carriers = FindCarriers(figure, *map);
  const TPose t_pose = MakeTPose(model, figure, *map, carriers, rig->warnings);
  DrivePlan plan = PlanDrive(model.nodes, figure.skeleton, *map, carriers, {}, t_pose);
  rig->humanoid = t_pose.humanoid;
  rig->joints = std::move(plan.joints);
  rig->drive = std::move(plan.drive);
  return std::shared_ptr<const Rig>(new Rig(std::move(rig)));
}

Rig::Rig(std::unique_ptr<const MeasuredRig> measured) : measured_(std::move(measured)) {}
Rig::~Rig() = default;

std::span<const Node> Rig::nodes() const { return measured_->nodes; }
std::span<const Joint> Rig::joints() const { return measured_->joints; }

std::optional<int> Rig::NodeOf(Bone bone) const {
  if (!measured_->bones.Has(bone)) return std::nullopt;
  return measured_->bones[bone];
}

std::optional<BoneTier> Rig::TierOf(Bone bone) const {
  if (!measured_->bones.Has(bone)) return std::nullopt;
  return measured_->bones.Tier(bone);
}

float Rig::metres_per_unit() const { return measured_->drive.metres_per_unit; }
float Rig::eye_height() const { return measured_->humanoid.eyes.y; }
std::span<const std::string> Rig::warnings() const { return measured_->warnings; }

}  // namespace sinew
