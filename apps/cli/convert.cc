#include <absl/strings/str_cat.h>

#include <optional>

#include "apps/cli/progress_bar.h"
#include "apps/cli/verb.h"
#include "apps/rig_flags/rig_flags.h"
#include "base/status_macros.h"
#include "base/stop_signal.h"
#include "formats/export/animation_writer.h"
#include "formats/export/pose_converter.h"
#include "formats/overwrite/overwrite_flag.h"
#include "formats/recording/recording.h"
#include "sinew/compact_pose.h"
#include "sinew/import.h"

namespace sinew {
namespace {

class ConvertVerb : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("POSES", &input_, "A pose recording (- for standard input)").Required();
    flags.Add("--output", &output_, "A .bvh, .glb or .vrma animation").Required().ValueName("FILE");
    flags.Add("--rig", &model_, "The avatar's model file; without it, a GLB is a bare skeleton")
        .ValueName("MODEL");
    overwrite_.Declare(flags);
    rig_flags_.Declare(flags);
  }

  absl::Status Run() override {
    const std::optional<AnimationFormat> format = AnimationFormatOf(output_);
    if (!format) return UsageError(output_ + ": the animation formats are .bvh, .glb and .vrma");
    wanted_ = PoseFormatFor(*format);
    std::string model;
    if (!model_.empty()) {
      ASSIGN_OR_RETURN(const LoadedRig loaded, rig_flags_.Load(model_));
      rig_ = loaded.rig;
      ASSIGN_OR_RETURN(model, *format == AnimationFormat::kGlb ? ReadModelFile(model_) : "");
    }
    ASSIGN_OR_RETURN(RecordingReader reader, RecordingReader::Open(input_));
    CatchStopSignals();
    ASSIGN_OR_RETURN(writer_, AnimationWriter::Create(output_, *format, std::move(model),
                                                      overwrite_.RuleUnlessSame()));
    RETURN_IF_FAILED(ConvertAll(reader));
    for (const std::string& warning : reader.warnings()) Warn(warning);
    RETURN_IF_FAILED(writer_->Commit());
    for (const std::string& warning : writer_->warnings()) Warn(warning);
    return absl::OkStatus();
  }

 private:
  absl::Status ConvertAll(RecordingReader& reader) {
    ProgressBar bar("Converting");
    for (v1::PoseUpdate update; !StopRequested(); bar.Update(reader.progress())) {
      ASSIGN_OR_RETURN(const bool more, reader.Next(update));
      if (!more) {
        return converter_ ? absl::OkStatus()
                          : absl::InvalidArgumentError(input_ + " holds no poses");
      }
      absl::Status status;
      if (update.has_layout()) status = TakeLayout(update.layout());
      if (update.has_frame()) status = TakeFrame(update);
      if (!status.ok())
        return {status.code(), absl::StrCat(reader.place(), ": ", status.message())};
    }
    return absl::CancelledError("interrupted");
  }

  absl::Status TakeLayout(const v1::Layout& layout) {
    if (converter_ && layout_) return CheckSameRig(*layout_, layout);
    layout_ = layout;
    return absl::OkStatus();
  }

  absl::Status TakeFrame(v1::PoseUpdate& update) {
    if (!layout_) return absl::InvalidArgumentError("a pose came before its layout");
    v1::PoseFrame& frame = *update.mutable_frame();
    if (!frame.compact().empty()) {
      RETURN_IF_FAILED(DecodeCompactPose(frame.compact(), frame));
    }
    if (!converter_) {
      ASSIGN_OR_RETURN(converter_, PoseConverter::Create(*layout_, frame, rig_, wanted_));
      v1::PoseUpdate layout;
      *layout.mutable_layout() = converter_->layout();
      RETURN_IF_FAILED(writer_->Write(layout));
    }
    RETURN_IF_FAILED(converter_->Convert(frame));
    return writer_->Write(update);
  }

  std::string input_;
  std::string output_;
  std::string model_;
  OverwriteFlag overwrite_;
  RigFlags rig_flags_;

  v1::PoseFormat wanted_;
  std::shared_ptr<const Rig> rig_;
  std::optional<v1::Layout> layout_;
  std::optional<PoseConverter> converter_;
  std::unique_ptr<AnimationWriter> writer_;
};

const Registered<ConvertVerb> kConvert("convert", "Make an animation file of a pose recording",
                                       "sinew convert take.jsonl --output take.vrma\n"
                                       "sinew convert take.jsonl --rig me.vrm --output take.glb");

}  // namespace
}  // namespace sinew
