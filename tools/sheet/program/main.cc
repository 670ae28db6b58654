#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <map>

#include "base/command_line/command_line.h"
#include "base/status_macros.h"
#include "formats/overwrite/overwrite_flag.h"
#include "sinew/import.h"
#include "tools/mannequin/mannequin.h"
#include "tools/sheet/program/shots.h"

namespace sinew {
namespace {

std::vector<std::string> SplitList(const std::string& list) {
  return absl::StrSplit(list, ',', absl::SkipEmpty());
}

absl::StatusOr<std::vector<ViewAngle>> ParseViews(const std::string& list) {
  const std::map<std::string, ViewAngle> named = {{"front", {0}},   {"back", {180}},
                                                  {"left", {90}},   {"right", {-90}},
                                                  {"top", {0, 89}}, {"below", {0, -60}}};
  std::vector<ViewAngle> views;
  for (const std::string& word : SplitList(list)) {
    ViewAngle& view = views.emplace_back(named.contains(word) ? named.at(word) : ViewAngle{});
    if (!named.contains(word) && !absl::SimpleAtof(word, &view.around)) {
      return UsageError(absl::StrCat("--views: ", word, " is no view or angle"));
    }
  }
  return views;
}

class SheetCommand : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--rig", &model_path_, "The model; without it, the mannequin").ValueName("MODEL");
    flags.Add("--poses", &poses_path_, "A pose recording of that model").ValueName("POSES");
    flags.Add("--motion", &motions_, "Solve generated motions instead, such as walk,reach");
    flags.Add("--output", &output_, "The picture to write").ValueName("PNG").Required();
    overwrite_.Declare(flags);
    flags.Add("--frames", &frames_, "Which frames, counted from 0, such as 0,45,90");
    flags.Add("--count", &count_, "Else how many, spread evenly").Between(1, 200);
    flags.Add("--views", &views_,
              "Of front, back, left, right, top, below, or degrees to the left");
    flags.Add("--focus", &options_.focus, "A bone or node to look at closely").ValueName("NAME");
    flags.Add("--radius", &radius_, "Metres shown around the focus").Between(0.01, 10);
    flags.Add("--skeleton", &options_.skeleton, "Draw the skeleton over the mesh");
    flags.Add("--size", &size_, "Pixels along a cell's edge").Between(32, 2000);
  }

  absl::Status Run() override {
    ASSIGN_OR_RETURN(options_.views, ParseViews(views_));
    options_.focus_radius = static_cast<float>(radius_);
    options_.cell_pixels = static_cast<int>(size_);

    ASSIGN_OR_RETURN(const Model model,
                     model_path_.empty() ? MakeMannequin() : ImportModelFile(model_path_));
    const auto rig = Rig::Create(model);
    if (!rig.ok() && !motions_.empty()) return rig.status();
    if (!rig.ok()) Warn(std::string(rig.status().message()));
    ASSIGN_OR_RETURN(const auto shots, TakeShots(model, rig.value_or(nullptr)));
    RETURN_IF_FAILED(OutputFile::Create(output_, overwrite_.Rule()));  // Only to ask.
    return WriteSheet(output_, model, rig.ok() ? rig->get() : nullptr, shots, options_);
  }

 private:
  absl::StatusOr<std::vector<Shot>> TakeShots(const Model& model,
                                              const std::shared_ptr<const Rig>& rig) const {
    FrameChoice choice{.count = static_cast<std::size_t>(count_)};
    for (const std::string& word : SplitList(frames_)) {
      if (absl::SimpleAtoi(word, &choice.listed.emplace_back())) continue;
      return UsageError(absl::StrCat("--frames: ", word, " is no frame number"));
    }
    if (!poses_path_.empty()) return ShotsOfRecording(poses_path_, model, choice);
    std::vector<Shot> shots;
    for (const std::string& name : SplitList(motions_)) {
      const std::optional<Motion> motion = MotionFromName(name);
      if (!motion) return UsageError(absl::StrCat("--motion: there is no motion ", name));
      ASSIGN_OR_RETURN(const std::vector<Shot> more, ShotsOfMotion(*motion, rig, choice));
      shots.insert(shots.end(), more.begin(), more.end());
    }
    if (shots.empty()) shots.push_back(ShotOf(model.nodes, {}, model.metres_per_unit, "as saved"));
    return shots;
  }

  std::string model_path_;
  std::string poses_path_;
  std::string motions_;
  std::string output_;
  OverwriteFlag overwrite_;
  std::string frames_;
  std::string views_ = "-30,right";
  SheetOptions options_;
  std::int64_t count_ = options_.max_columns;
  std::int64_t size_ = options_.cell_pixels;
  double radius_ = options_.focus_radius;
};

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
  sinew::SheetCommand command;
  return sinew::RunProgram({"sinew_sheet", "Draw a model's poses side by side in one picture",
                            "sinew_sheet --rig me.vrm --poses poses.jsonl --output sheet.png\n"
                            "sinew_sheet --motion reach --focus hand_r --output hands.png"},
                           command, argc, argv);
}
