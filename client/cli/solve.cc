#include <absl/strings/str_cat.h>

#include <filesystem>

#include "client/cli/tracking_input.h"
#include "client/cli/verb.h"
#include "client/command_line/stop_signal.h"
#include "client/recording/recording.h"
#include "sinew/avatar_driver.h"
#include "sinew/import.h"
#include "sinew/v1/avatar.pb.h"

namespace sinew {
namespace {

class SolveVerb : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--rig", &model_, "The avatar's model file").Required().ValueName("MODEL");
    input_.Declare(flags, "--input");
    flags.Add("--output", &output_, "The pose recording to write (- for standard output)")
        .Required()
        .ValueName("POSES");
    flags.Add("--scale", &scale_, "Fix the avatar at this many times its size, not the user's")
        .ValueName("S");
    flags.Add("--state", &state_, "The avatar's settings, calibration and equipment, as JSON")
        .ValueName("FILE");
  }

  absl::Status Run() override {
    for (const std::string& read : {model_, input_.path(), state_}) {
      if (std::error_code ignored; std::filesystem::equivalent(read, output_, ignored)) {
        return absl::InvalidArgumentError("the output would replace the input " + read);
      }
    }
    absl::StatusOr<AvatarDriver> driver = MakeDriver();
    if (!driver.ok()) return driver.status();
    CatchStopSignals();
    absl::StatusOr<RecordingWriter> writer = RecordingWriter::Create(output_);
    if (!writer.ok()) return writer.status();
    if (absl::Status solved = SolveAll(*driver, *writer); !solved.ok()) return solved;
    return writer->Commit();
  }

 private:
  absl::StatusOr<AvatarDriver> MakeDriver() const {
    v1::Avatar avatar;
    if (!state_.empty()) {
      if (absl::Status read = ReadJsonFile(state_, avatar); !read.ok()) return read;
    }
    if (scale_) avatar.mutable_settings()->set_scale(static_cast<float>(*scale_));
    const absl::StatusOr<Model> model = ImportModelFile(model_);
    if (!model.ok()) return model.status();
    const auto rig = Rig::Create(*model);
    if (!rig.ok())
      return absl::InvalidArgumentError(absl::StrCat(model_, ": ", rig.status().message()));
    AvatarDriver driver(*rig);
    if (absl::Status configured = driver.Configure(avatar); !configured.ok()) return configured;
    driver.Rest();
    return driver;
  }

  absl::Status SolveAll(AvatarDriver& driver, RecordingWriter& writer) const {
    constexpr int kMaxWarnings = 20;
    const v1::PoseFormat format;
    v1::PoseUpdate update;
    driver.WriteLayout(format, *update.mutable_layout());
    if (absl::Status written = writer.Write(update); !written.ok()) return written;
    std::int64_t rejected = 0;
    absl::Status status = input_.ForEachFrame([&](const auto& frame, const auto& position) {
      if (StopRequested()) return absl::CancelledError("interrupted");
      const FrameFault fault = driver.Solve(frame);
      if (fault != FrameFault::kNone && ++rejected <= kMaxWarnings) {
        Warn(absl::StrCat(position.describe(), ": ", Describe(fault), "; repeating the last pose"));
      }
      driver.WriteFrame(format, *update.mutable_frame());
      return writer.Write(update);
    });
    if (rejected > kMaxWarnings) Warn(absl::StrCat(rejected, " frames were rejected in all"));
    return status;
  }

  std::string model_;
  TrackingInput input_;
  std::string output_;
  std::optional<double> scale_;
  std::string state_;
};

const VerbRegistration kSolve({"solve", "Solve a recording or a capture, with no daemon",
                               "sinew solve --rig me.vrm --input dance.bvh --output poses.jsonl"},
                              MakeCommand<SolveVerb>);

}  // namespace
}  // namespace sinew
