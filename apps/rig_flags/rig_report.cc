#include "apps/rig_flags/rig_report.h"

#include <absl/strings/str_cat.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/overrides/overrides_file.h"
#include "solver/rig/measured_rig.h"

namespace sinew {

std::vector<std::pair<std::string, float>> Measurements(const Rig& rig) {
  const PerBone<Vec3>& at = rig.t_pose();
  const auto segment = [&](Bone left_end) {
    float sum = 0;
    for (const Side side : kSides) {
      const Bone end = OnSide(left_end, side);
      sum += glm::distance(at[end], at[*ParentBone(end)]);
    }
    return sum / 2;
  };
  return {{"metres_per_unit", rig.metres_per_unit()},
          {"eye_height", rig.eye_height()},
          {"hips_height", at[Bone::kHips].y},
          {"wrist_span", glm::distance(at[Bone::kHandL], at[Bone::kHandR])},
          {"shoulder_width", glm::distance(at[Bone::kUpperArmL], at[Bone::kUpperArmR])},
          {"upper_arm", segment(Bone::kForearmL)},
          {"forearm", segment(Bone::kHandL)},
          {"upper_leg", segment(Bone::kLowerLegL)},
          {"lower_leg", segment(Bone::kFootL)}};
}

std::vector<std::pair<std::string, std::string>> Helpers(const Rig& rig) {
  const Drive& drive = rig.measured().drive;
  std::vector<std::pair<std::string, std::string>> helpers;
  for (std::size_t i = 0; i < rig.joints().size(); ++i) {
    if (rig.joints()[i].bone) continue;
    const Mover mover = drive.rotations[i].mover;
    const bool twists = mover >= kFirstTwistMover;
    const Bone bone =
        twists ? drive.twists[mover - kFirstTwistMover].segment : static_cast<Bone>(mover);
    helpers.emplace_back(rig.joints()[i].name, absl::StrCat(twists ? "twists with " : "moves with ",
                                                            std::string(BoneName(bone))));
  }
  return helpers;
}

double RestDegrees(const RoleAxis& entry) {
  // Adding zero turns -0 into 0.
  return std::round(100 * glm::degrees(static_cast<double>(entry.rest))) / 100 + 0.0;
}

std::string RigReportJson(const Rig& rig, const Model& model) {
  using Report = nlohmann::ordered_json;
  Report report = {{"bones", {}},
                   {"found_by", {}},
                   {"helpers", Report::array()},
                   {"format", model.format},
                   {"bind_pose", rig.bind_source() == BindSource::kSkin ? "skin" : "nodes"},
                   {"measurements", {}},
                   {"warnings", std::vector(rig.warnings().begin(), rig.warnings().end())},
                   {"standard", "humanoid_v1"}};
  if (const std::optional<Licence>& licence = model.licence) {
    report["licence"] = {{"authors", licence->authors},
                         {"terms", licence->terms},
                         {"other_url", licence->other_url},
                         {"everyone_may_wear", licence->everyone_may_wear},
                         {"may_redistribute", licence->may_redistribute}};
  }
  for (const Bone bone : kBones) {
    if (!rig.NodeOf(bone)) continue;
    const std::string name(BoneName(bone));
    report["bones"][name] = rig.nodes()[*rig.NodeOf(bone)].name;
    report["found_by"][name] = BoneTierName(*rig.TierOf(bone));
    for (const Role role : kRoles) {
      const RoleAxis& entry = rig.axis_map()[bone][role];
      report["axes"][name][std::string(RoleName(role))] = AxisText(entry.axis);
      report["axes"][name][RestName(role)] = RestDegrees(entry);
    }
  }
  for (const auto& [node, job] : Helpers(rig))
    report["helpers"].push_back({{"node", node}, {"job", job}});
  for (const auto& [name, metres] : Measurements(rig)) {
    report["measurements"][name] = std::stod(absl::StrCat(metres));
  }
  return report.dump(2, ' ', false, Report::error_handler_t::replace) + '\n';
}

std::string AxisMapXml(const Rig& rig) {
  std::string xml = "<BoneAxisMap standard=\"humanoid_v1\">\n";
  for (const Bone bone : kBones) {
    if (!rig.NodeOf(bone)) continue;
    absl::StrAppend(&xml, "  <Axis bone=\"", std::string(BoneName(bone)), "\"");
    for (const Role role : kRoles) {
      const RoleAxis& entry = rig.axis_map()[bone][role];
      absl::StrAppend(&xml, " ", std::string(RoleName(role)), "=\"", AxisText(entry.axis), "\"");
      if (RestDegrees(entry) != 0)
        absl::StrAppend(&xml, " ", RestName(role), "=\"", RestDegrees(entry), "\"");
    }
    xml += "/>\n";
  }
  return xml + "</BoneAxisMap>\n";
}

}  // namespace sinew
