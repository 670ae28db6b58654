#include "formats/import/common/content.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <lzma.h>

#include <array>
#include <memory>

#include "base/text.h"

namespace sinew::import {
namespace {

constexpr std::size_t kSniffedBytes = 16384;
constexpr std::uint64_t kXzMemoryBytes = std::uint64_t{256} << 20;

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
  if (absl::StartsWithIgnoreCase(text, "HIERARCHY")) return Format::kBvh;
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

bool IsXz(std::string_view bytes) { return bytes.starts_with("\3757zXZ"); }

absl::StatusOr<std::string> DecompressXz(std::string_view bytes, std::size_t max_bytes) {
  lzma_stream stream = LZMA_STREAM_INIT;
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> end_stream(&stream, lzma_end);
  lzma_ret result = lzma_stream_decoder(&stream, kXzMemoryBytes, LZMA_CONCATENATED);
  stream.next_in = reinterpret_cast<const std::uint8_t*>(bytes.data());
  stream.avail_in = bytes.size();
  std::string text;
  std::array<char, 65536> block{};
  while (result == LZMA_OK) {
    stream.next_out = reinterpret_cast<std::uint8_t*>(block.data());
    stream.avail_out = block.size();
    result = lzma_code(&stream, LZMA_FINISH);
    text.append(block.data(), block.size() - stream.avail_out);
    if (text.size() > max_bytes) return PastLimit("bytes once decompressed", max_bytes);
  }
  if (result != LZMA_STREAM_END) {
    return absl::InvalidArgumentError("the xz data is truncated or damaged");
  }
  return text;
}

absl::Status PastLimit(std::string_view what, std::size_t limit) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the file is over the limit of ", limit, " ", std::string(what)));
}

}  // namespace sinew::import
