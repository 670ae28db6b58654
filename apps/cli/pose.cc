#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <cmath>
#include <iostream>

#include "apps/cli/pose_output.h"
#include "apps/cli/table.h"
#include "apps/cli/verb.h"
#include "apps/rig_flags/rig_flags.h"
#include "base/status_macros.h"
#include "formats/overrides/overrides_file.h"
#include "sinew/action.h"
#include "sinew/avatar_driver.h"
#include "sinew/import.h"

namespace sinew {
namespace {

// Reads such as "upper_arm_l.side=45". A bone without its side means both.
absl::Status ReadAngle(const std::string& text, RoleAngles& angles) {
  const auto refuse = [](absl::string_view why) {
    return UsageError(absl::StrCat("--angle: ", why));
  };
  const std::pair<std::string, std::string> assignment =
      absl::StrSplit(text, absl::MaxSplits('=', 1));
  const std::pair<std::string, std::string> names =
      absl::StrSplit(assignment.first, absl::MaxSplits('.', 1));
  float degrees = 0;
  if (!absl::SimpleAtof(assignment.second, &degrees) || !std::isfinite(degrees)) {
    return refuse("'" + text + "' is not BONE.ROLE=DEGREES");
  }
  const std::optional<Bone> pair = BoneFromName(names.first + "_l");
  const absl::StatusOr<Bone> bone = pair ? *pair : ParseBone(names.first);
  if (!bone.ok()) return refuse(bone.status().message());
  const absl::StatusOr<Role> role = ParseRole(names.second);
  if (!role.ok()) return refuse(role.status().message());
  angles[*bone][*role] = glm::radians(degrees);
  if (pair) angles[OnSide(*pair, kRight)][*role] = glm::radians(degrees);
  return absl::OkStatus();
}

std::string ActionTable() {
  std::vector<TableRow> rows = {{"ACTION", "LOOP", "FROM"}};
  for (const Action& action : Actions()) {
    rows.push_back({std::string(action.name),
                    action.period_seconds > 0 ? absl::StrCat(action.period_seconds, " s") : "-",
                    action.origin == RoleOrigin::kNeutral ? "neutral" : "bind pose"});
  }
  return FormatTable(rows);
}

class PoseVerb : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("MODEL", &model_, "A model file");
    flags.Add("--action", &action_, "One of the actions that --list shows").ValueName("NAME");
    flags.Add("--angle", &angles_, "Instead, a role angle such as upper_arm_l.side=45; repeatable")
        .ValueName("BONE.ROLE=DEGREES");
    flags.Add("--raw", &raw_, "Take the angles from the bind pose, not from neutral");
    output_.Declare(flags);
    flags.Add("--seconds", &seconds_, "How long to play; by default one loop").Between(0, 3600);
    flags.Add("--rate", &rate_, "Frames a second").ValueName("HZ").Between(1, 1000);
    flags.Add("--list", &list_, "List the actions");
    rig_flags_.Declare(flags);
  }

  absl::Status Run() override {
    if (list_) {
      std::cout << ActionTable();
      return absl::OkStatus();
    }
    RETURN_IF_FAILED(ChoosePose());
    ASSIGN_OR_RETURN(const LoadedRig loaded, rig_flags_.Load(model_));
    ASSIGN_OR_RETURN(std::string bytes, output_.wants_model() ? ReadModelFile(model_) : "");
    RETURN_IF_FAILED(output_.Open(std::move(bytes)));
    return WritePoses(loaded.rig);
  }

 private:
  absl::Status ChoosePose() {
    if (model_.empty()) return UsageError("MODEL is required");
    if (action_.empty() == angles_.empty()) return UsageError("give either --action or --angle");
    if (raw_ && angles_.empty()) return UsageError("--raw goes with --angle");
    for (const std::string& text : angles_) {
      RETURN_IF_FAILED(ReadAngle(text, typed_));
    }
    if (action_.empty()) return absl::OkStatus();
    const absl::StatusOr<Action> action = FindAction(action_);
    if (!action.ok()) return UsageError(std::string(action.status().message()));
    chosen_ = *action;
    return absl::OkStatus();
  }

  absl::Status WritePoses(const std::shared_ptr<const Rig>& rig) {
    AvatarDriver driver(rig);
    const v1::PoseFormat format = output_.format();
    v1::PoseUpdate update;
    driver.WriteLayout(format, *update.mutable_layout());
    RETURN_IF_FAILED(output_.Write(update));

    const double seconds = seconds_.value_or(chosen_ ? chosen_->period_seconds : 0);
    const std::int64_t frames = std::max<std::int64_t>(1, std::llround(seconds * rate_));
    const RoleOrigin origin = raw_ ? RoleOrigin::kBindPose : RoleOrigin::kNeutral;
    for (std::int64_t frame = 0; frame < frames; ++frame) {
      const double time = static_cast<double>(frame) / rate_;
      driver.Show(
          chosen_ ? PoseFromAction(*rig, *chosen_, time) : PoseFromRoles(*rig, typed_, origin),
          std::llround(time * 1e9));
      driver.WriteFrame(format, *update.mutable_frame());
      RETURN_IF_FAILED(output_.Write(update));
    }
    return output_.Finish();
  }

  std::string model_;
  std::string action_;
  std::vector<std::string> angles_;
  bool raw_ = false;
  PoseOutput output_;
  std::optional<double> seconds_;
  double rate_ = 30;
  bool list_ = false;
  RigFlags rig_flags_;

  std::optional<Action> chosen_;
  RoleAngles typed_{};
};

const Registered<PoseVerb> kPose("pose", "Write an action or typed role angles for a model",
                                 "sinew pose me.vrm --action walk --output walk.jsonl");

}  // namespace
}  // namespace sinew
