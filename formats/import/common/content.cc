#include "formats/import/common/content.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "formats/import/common/bvh.h"
#include "formats/import/common/xz.h"

namespace sinew::import {
namespace {

constexpr std::size_t kSniffedBytes = 16384;

bool StartsAsBvh(absl::string_view text) {
  for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    if (!IsBlankOrComment({line.data(), line.size()})) return OpensBvh({line.data(), line.size()});
  }
  return false;
}

}  // namespace

absl::StatusOr<Format> DetectFormat(std::string_view bytes) {
  if (bytes.empty()) return absl::InvalidArgumentError("the file is empty");
  if (bytes.starts_with("glTF")) return Format::kGlb;
  if (bytes.starts_with("Kaydara FBX Binary")) return Format::kFbx;
  if (bytes.starts_with("PMX ")) return Format::kPmx;
  if (IsXz(bytes)) return Format::kBvh;

  const std::string start = DecodeText(bytes.substr(0, kSniffedBytes));
  const absl::string_view text = absl::StripLeadingAsciiWhitespace(start);
  if (absl::StartsWith(text, "{")) return Format::kGltf;
  if (StartsAsBvh(text)) return Format::kBvh;
  if (absl::StartsWith(text, "<") && absl::StrContains(text, "<COLLADA")) return Format::kCollada;
  if (absl::StrContains(text, "FBXHeaderExtension")) return Format::kFbx;
  if (absl::StartsWith(text, "version https://git-lfs")) {
    return absl::InvalidArgumentError("this is a Git LFS pointer; `git lfs pull` gets the model");
  }
  if (absl::StartsWith(text, "PK\x03\x04")) {
    return absl::InvalidArgumentError("this is a ZIP archive; unpack it and give the model inside");
  }
  return absl::InvalidArgumentError(
      "not a model in a known format (glTF, GLB, VRM, FBX, Collada, PMX or BVH)");
}

absl::Status PastLimit(std::string_view what, std::size_t limit) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the file is over the limit of ", limit, " ", std::string(what)));
}

}  // namespace sinew::import
