#include <iostream>
#include <nlohmann/json.hpp>

#include "client/cli/verb.h"
#include "sinew/import.h"
#include "sinew/rig.h"

namespace sinew {
namespace {

class InspectVerb : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("MODEL", &path_, "A model file").Required();
    flags.Add("--json", &json_, "Write JSON");
  }

  absl::Status Run() override {
    const absl::StatusOr<Model> model = ImportModelFile(path_);
    if (!model.ok()) return model.status();
    const auto rig = Rig::Create(*model);
    if (!rig.ok()) return rig.status();
    nlohmann::ordered_json report;
    for (const Bone bone : kBones) {
      const std::optional<int> node = (*rig)->NodeOf(bone);
      if (!node) continue;
      const std::string& name = (*rig)->nodes()[*node].name;
      report["bones"][std::string(BoneName(bone))] = name;
      if (!json_) std::cout << BoneName(bone) << ": " << name << '\n';
    }
    report["eye_height"] = (*rig)->eye_height();
    report["metres_per_unit"] = (*rig)->metres_per_unit();
    if (json_) std::cout << report.dump(2) << '\n';
    for (const std::string& warning : (*rig)->warnings()) Warn(warning);
    return absl::OkStatus();
  }

 private:
  std::string path_;
  bool json_ = false;
};

const VerbRegistration kInspect({"inspect", "Show a model's bone map and measurements",
                                 "sinew inspect me.vrm"},
                                MakeCommand<InspectVerb>);

}  // namespace
}  // namespace sinew
