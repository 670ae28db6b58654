#include "apps/cli/pose_output.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>

#include "base/status_macros.h"

namespace sinew {
namespace {

bool IsNamedAsAnotherFormat(const std::string& path) {
  constexpr std::array kSuffixes = {".fbx", ".gltf", ".dae", ".vrm", ".vmd", ".anim"};
  return std::ranges::any_of(
      kSuffixes, [&](const char* suffix) { return absl::EndsWithIgnoreCase(path, suffix); });
}

}  // namespace

Flag& PoseOutput::Declare(Flags& flags) {
  Flag& output =
      flags.Add("--output", &path_,
                "A pose recording (- for standard output), or a .bvh, .glb or .vrma animation");
  flags.Add("--normalised", &normalised_, "Record turns from a T-pose, not the rig's own frames");
  flags.Add("--compact", &compact_, "Record poses in the compact encoding");
  flags.Add("--no-fingers", &no_fingers_, "Leave the finger joints out");
  flags.Add("--capsules", &capsules_, "Record the body's capsules and sockets too");
  return output.ValueName("POSES");
}

v1::PoseFormat PoseOutput::format() const {
  const std::optional<AnimationFormat> animation = AnimationFormatOf(path_);
  v1::PoseFormat format = animation ? PoseFormatFor(*animation) : v1::PoseFormat();
  if (normalised_) format.set_space(v1::POSE_SPACE_NORMALISED);
  if (compact_) format.set_encoding(v1::POSE_ENCODING_COMPACT);
  if (no_fingers_) format.set_fingers(v1::FINGER_DETAIL_NONE);
  if (capsules_) format.set_include_capsules(true);
  return format;
}

absl::Status PoseOutput::Open(std::string model) {
  if (const std::optional<AnimationFormat> animation = AnimationFormatOf(path_)) {
    if (normalised_ || compact_ || no_fingers_ || capsules_) {
      return UsageError("--normalised, --compact, --no-fingers and --capsules are for recordings");
    }
    ASSIGN_OR_RETURN(auto writer, AnimationWriter::Create(path_, *animation, std::move(model)));
    animation_ = std::move(writer);
  } else if (IsNamedAsAnotherFormat(path_)) {
    return UsageError(path_ + ": the animation formats are .bvh, .glb and .vrma");
  } else {
    ASSIGN_OR_RETURN(recording_, RecordingWriter::Create(path_));
  }
  return absl::OkStatus();
}

absl::Status PoseOutput::Write(const v1::PoseUpdate& update) {
  return animation_ ? animation_->Write(update) : recording_->Write(update);
}

absl::Status PoseOutput::Flush() { return animation_ ? absl::OkStatus() : recording_->Commit(); }

absl::Status PoseOutput::Finish() {
  return animation_ ? animation_->Commit() : recording_->Commit();
}

}  // namespace sinew
