#include "formats/export/animation_writer.h"

#include <absl/strings/match.h>

#include <algorithm>

#include "base/status_macros.h"
#include "formats/export/exporters.h"

namespace sinew {
namespace {

bool HaveSameJoints(const v1::Layout& one, const v1::Layout& other) {
  return std::ranges::equal(one.joints(), other.joints(), {}, &v1::Joint::SerializeAsString,
                            &v1::Joint::SerializeAsString);
}

absl::Status WriteAnimation(const Clip& clip, AnimationFormat format, const std::string& model,
                            OutputFile& file) {
  absl::StatusOr<std::string> bytes;
  if (format == AnimationFormat::kGlb) {
    bytes = EncodeAnimatedGlb(clip, model);
  } else {
    ASSIGN_OR_RETURN(const HumanoidClip motion, HumanoidClip::From(clip));
    if (format == AnimationFormat::kBvh) return WriteBvh(motion, file);
    bytes = EncodeVrma(motion);
  }
  return bytes.ok() ? file.Write(*bytes) : bytes.status();
}

}  // namespace

std::optional<AnimationFormat> AnimationFormatOf(const std::string& path) {
  if (absl::EndsWithIgnoreCase(path, ".bvh")) return AnimationFormat::kBvh;
  if (absl::EndsWithIgnoreCase(path, ".glb")) return AnimationFormat::kGlb;
  if (absl::EndsWithIgnoreCase(path, ".vrma")) return AnimationFormat::kVrma;
  return std::nullopt;
}

v1::PoseFormat PoseFormatFor(AnimationFormat format) {
  v1::PoseFormat poses;
  poses.set_space(format == AnimationFormat::kGlb ? v1::POSE_SPACE_RIG : v1::POSE_SPACE_NORMALISED);
  return poses;
}

absl::StatusOr<std::unique_ptr<AnimationWriter>> AnimationWriter::Create(const std::string& path,
                                                                         AnimationFormat format,
                                                                         std::string model) {
  ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> file, OutputFile::Create(path));
  return std::unique_ptr<AnimationWriter>(
      new AnimationWriter(format, std::move(model), std::move(file)));
}

AnimationWriter::AnimationWriter(AnimationFormat format, std::string model,
                                 std::unique_ptr<OutputFile> file)
    : format_(format), model_(std::move(model)), file_(std::move(file)) {}

AnimationWriter::~AnimationWriter() = default;

absl::Status AnimationWriter::Write(const v1::PoseUpdate& update) {
  if (update.has_frame()) {
    if (!clip_) return absl::InvalidArgumentError("a pose came before its layout");
    return clip_->Add(update.frame());
  }
  if (!update.has_layout()) return absl::OkStatus();
  if (clip_ && !clip_->keys().empty()) {
    if (HaveSameJoints(clip_->layout(), update.layout())) return absl::OkStatus();
    return absl::FailedPreconditionError("the avatar's rig changed, and an animation has only one");
  }
  RETURN_IF_FAILED(CheckLayout(update.layout()));
  clip_ = std::make_unique<Clip>(update.layout());
  return absl::OkStatus();
}

absl::Status AnimationWriter::Commit() {
  if (!clip_ || clip_->keys().empty()) return absl::FailedPreconditionError("no pose to write");
  const absl::Status written = WriteAnimation(*clip_, format_, model_, *file_);
  return written.ok() ? file_->Commit() : written;
}

}  // namespace sinew
