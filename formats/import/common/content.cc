#include "formats/import/common/content.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <lzma.h>

#include <array>
#include <memory>

namespace sinew::import {
namespace {

constexpr std::size_t kSniffedBytes = 16384;
constexpr std::uint64_t kXzMemoryBytes = std::uint64_t{256} << 20;

void AppendUtf8(std::uint32_t point, std::string& text) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  const int tail = 1 + static_cast<int>(point >= 0x800) + static_cast<int>(point >= 0x10000);
  text += static_cast<char>((0xFF80U >> tail) | (point >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((point >> (6 * i)) & 0x3F));
}

// The length of the well-formed sequence that starts `text`, or 0.
std::size_t Utf8SequenceLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2 + static_cast<int>(lead >= 0xE0) + static_cast<int>(lead >= 0xF0);
  if (text.size() < length) return 0;
  std::uint32_t point = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xC0) != 0x80) return 0;
    point = (point << 6) | (next & 0x3F);
  }
  constexpr std::array<std::uint32_t, 5> kLowest = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = point >= 0xD800 && point < 0xE000;
  return point < kLowest[length] || point > 0x10FFFF || is_surrogate ? 0 : length;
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

std::string FromUtf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t at) -> std::uint32_t {
    const std::uint32_t first = static_cast<unsigned char>(bytes[at]);
    const std::uint32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first << 8) | second : (second << 8) | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t point = unit_at(at);
    if ((point & 0xFC00) == 0xD800 && at + 3 < bytes.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3FF) << 10) + (unit_at(at) & 0x3FF);
    }
    AppendUtf8(point, text);
  }
  return text;
}

std::string DecodeText(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xFF\xFE")) return FromUtf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return FromUtf16(bytes.substr(2), true);
  return std::string(bytes);
}

std::string ToValidUtf8(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty()) {
    const std::size_t length = Utf8SequenceLength(rest);
    if (length == 0) break;
    rest.remove_prefix(length);
  }
  if (rest.empty()) return std::string(text);
  std::string converted;
  for (const char letter : text) AppendUtf8(static_cast<unsigned char>(letter), converted);
  return converted;
}

absl::Status PastLimit(std::string_view what, std::size_t limit) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the file is over the limit of ", limit, " ", std::string(what)));
}

}  // namespace sinew::import
