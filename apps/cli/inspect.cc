#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <iostream>

#include "apps/cli/table.h"
#include "apps/cli/verb.h"
#include "apps/rig_flags/rig_flags.h"
#include "apps/rig_flags/rig_report.h"
#include "base/status_macros.h"

namespace sinew {
namespace {

std::string BoneTable(const Rig& rig) {
  std::vector<TableRow> rows = {{"BONE", "NODE", "FOUND BY"}};
  for (const Bone bone : kBones) {
    if (const std::optional<int> node = rig.NodeOf(bone)) {
      rows.push_back({std::string(BoneName(bone)), rig.nodes()[*node].name,
                      std::string(BoneTierName(*rig.TierOf(bone)))});
    } else if (bone <= Bone::kEyeR) {
      rows.push_back({std::string(BoneName(bone)), "-", "absent"});
    }
  }
  return FormatTable(rows);
}

std::string MeasurementTable(const Rig& rig, const std::string& format) {
  std::vector<TableRow> rows = {
      {"format", format},
      {"bind_pose",
       rig.bind_source() == BindSource::kSkin ? "from the skin" : "the nodes as saved"},
      {"arms_raised",
       absl::StrFormat("%.0f degrees",
                       0.0 - RestDegrees(rig.axis_map()[Bone::kUpperArmL][Role::kSide]))}};
  for (const auto& [name, metres] : Measurements(rig))
    rows.push_back({name, absl::StrFormat("%.3g m", metres)});
  return FormatTable(rows);
}

std::string LicenceTable(const Licence& licence) {
  std::vector<TableRow> rows = {
      {"authors", licence.authors},
      {"licence", licence.terms},
      {"other_terms", licence.other_url},
      {"may_wear", licence.everyone_may_wear ? "everyone" : "only those whom the author permits"},
      {"redistribution", licence.may_redistribute ? "allowed" : "not allowed"}};
  std::erase_if(rows, [](const TableRow& row) { return row.back().empty(); });
  return FormatTable(rows);
}

std::string ReportForPeople(const Rig& rig, const Model& model) {
  std::string report = BoneTable(rig);
  std::vector<TableRow> helpers = {{"HELPER", "JOB"}};
  for (const auto& [node, job] : Helpers(rig)) helpers.push_back({node, job});
  if (helpers.size() > 1) absl::StrAppend(&report, "\n", FormatTable(helpers));
  absl::StrAppend(&report, "\n", MeasurementTable(rig, model.format));
  if (model.licence) absl::StrAppend(&report, "\n", LicenceTable(*model.licence));
  std::vector<TableRow> warnings;
  for (const std::string& warning : rig.warnings()) warnings.push_back({"warning:", warning});
  if (!warnings.empty()) absl::StrAppend(&report, "\n", FormatTable(warnings));
  return report;
}

class InspectVerb : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("MODEL", &path_, "A model file").Required();
    flags.Add("--json", &json_, "Print it all, with the axis map, as JSON that --overrides reads");
    flags.Add("--xml", &xml_, "Print the axis map as XML that --overrides reads");
    rig_flags_.Declare(flags);
  }

  absl::Status Run() override {
    if (json_ && xml_) return UsageError("give --json or --xml, not both");
    ASSIGN_OR_RETURN(const LoadedRig loaded, rig_flags_.Load(path_));
    if (json_) {
      std::cout << RigReportJson(*loaded.rig, loaded.model);
    } else if (xml_) {
      std::cout << AxisMapXml(*loaded.rig);
    } else {
      std::cout << ReportForPeople(*loaded.rig, loaded.model);
    }
    return absl::OkStatus();
  }

 private:
  std::string path_;
  bool json_ = false;
  bool xml_ = false;
  RigFlags rig_flags_;
};

const Registered<InspectVerb> kInspect("inspect",
                                       "Show a model's bone map, measurements and warnings",
                                       "sinew inspect me.vrm");

}  // namespace
}  // namespace sinew
