#include "formats/overwrite/overwrite_flag.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <string>

#include "base/text.h"
#include "formats/export/solved_marks.h"
#include "formats/import/common/bvh.h"
#include "formats/import/common/content.h"

namespace sinew {
namespace {

constexpr std::size_t kStartBytes = std::size_t{64} << 10U;
constexpr std::size_t kLongestHeaderBytes = std::size_t{64} << 20U;

std::string StartOf(const std::string& path, std::size_t size) {
  std::string start(size, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), static_cast<std::streamsize>(size)).gcount());
  return start;
}

// Comments may come before a recording's first line.
bool StartsAsRecording(const std::string& start) {
  const std::string text = DecodeText(start);
  for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    if (import::IsBlankOrComment({line.data(), line.size()})) continue;
    return absl::StartsWith(absl::StripLeadingAsciiWhitespace(line), "{");
  }
  return false;
}

// Only a daemon's layout names an avatar.
bool IsSolvedRecording(const std::string& path, const std::string& start) {
  if (!start.starts_with(R"({"layout":)")) return false;
  std::string layout;
  std::getline(std::ifstream(path), layout);
  return layout.find(R"("avatar")") == std::string::npos;
}

bool IsSolvedGlb(const std::string& path, const std::string& start) {
  constexpr std::size_t kJsonSizeAt = 12;
  constexpr std::size_t kJsonAt = 20;
  if (!start.starts_with("glTF") || start.size() < kJsonAt) return false;
  std::uint32_t json_size = 0;
  std::memcpy(&json_size, &start[kJsonSizeAt], sizeof(json_size));
  return StartOf(path, std::min(kJsonAt + json_size, kLongestHeaderBytes))
             .find(std::string(R"("generator":")") + kSolvedGenerator + '"') != std::string::npos;
}

bool IsSolvedBvh(const std::string& start) {
  return start.starts_with(std::string("HIERARCHY\nROOT Hips\n{\n\t") + kSolvedRootOffset + '\n');
}

absl::Status KeepTakesAndModels(const std::string& path) {
  const std::string start = StartOf(path, kStartBytes);
  const bool is_take_or_model = import::DetectFormat(start).ok() || StartsAsRecording(start);
  if (!is_take_or_model || IsSolvedRecording(path, start) || IsSolvedGlb(path, start) ||
      IsSolvedBvh(start)) {
    return absl::OkStatus();
  }
  return absl::AlreadyExistsError(
      path + " already exists, and may be a take or a model that cannot be made again; " +
      "give another name, or --force to replace it");
}

}  // namespace

void OverwriteFlag::Declare(Flags& flags) {
  flags.Add("--force", &force_, "Replace a take or a model that is already at the output's path");
}

Replacement OverwriteFlag::Rule() const {
  return force_ ? Replacement() : Replacement{.check = KeepTakesAndModels};
}

Replacement OverwriteFlag::RuleUnlessSame() const {
  return {.check = Rule().check, .allows_same_bytes = true};
}

}  // namespace sinew
