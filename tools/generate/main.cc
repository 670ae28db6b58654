#include "base/command_line/command_line.h"
#include "base/status_macros.h"
#include "formats/overwrite/overwrite_flag.h"
#include "formats/recording/recording.h"
#include "sinew/convert_tracking.h"
#include "tools/mannequin/mannequin.h"
#include "tools/mannequin/motion.h"

namespace sinew {
namespace {

absl::Status WriteTracking(const std::string& path, Motion motion, bool loop, Replacement rule) {
  ASSIGN_OR_RETURN(RecordingWriter writer, RecordingWriter::Create(path, std::move(rule)));
  v1::TrackingFrame message;
  for (const TrackingFrame& frame : loop ? GenerateLoop(motion) : GenerateRecording(motion)) {
    ToProto(frame, message);
    RETURN_IF_FAILED(writer.Write(message));
  }
  return writer.Commit();
}

class Generate : public Command {
 public:
  void Declare(Flags& flags) override {
    std::vector<std::string> motions;
    motions.reserve(kMotions.size());
    for (const Motion motion : kMotions) motions.emplace_back(MotionName(motion));
    flags.Add("--model", &model_path_, "Where to write the mannequin").ValueName("GLB");
    flags.Add("--tracking", &tracking_path_, "Where to write a recording").ValueName("TRACKING");
    flags.Add("--motion", &motion_, "What the recording shows").OneOf(motions);
    flags.Add("--loop", &loop_, "End the recording with the poses that it starts with");
    overwrite_.Declare(flags);
  }

  absl::Status Run() override {
    if (model_path_ == tracking_path_) return UsageError("give --model, --tracking or one of each");
    const Replacement rule = overwrite_.RuleUnlessSame();
    absl::Status status;
    if (!model_path_.empty()) status.Update(WriteWholeFile(model_path_, MakeMannequinGlb(), rule));
    if (!tracking_path_.empty())
      status.Update(WriteTracking(tracking_path_, *MotionFromName(motion_), loop_, rule));
    return status;
  }

 private:
  std::string model_path_;
  std::string tracking_path_;
  std::string motion_{MotionName(Motion::kTour)};
  bool loop_ = false;
  OverwriteFlag overwrite_;
};

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
  sinew::Generate command;
  return sinew::RunProgram({"sinew_generate", "Write the demo's mannequin and tracking to files",
                            "sinew_generate --model mannequin.glb --tracking tour.jsonl"},
                           command, argc, argv);
}
