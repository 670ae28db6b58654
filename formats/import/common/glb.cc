#include "formats/import/common/glb.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <rapidjson/reader.h>

#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "formats/import/common/content.h"

namespace sinew::import {
namespace {

constexpr std::size_t kGlbHeaderBytes = 12;
constexpr std::size_t kChunkHeaderBytes = 8;
constexpr std::string_view kBinaryChunk("BIN\0", 4);
constexpr int kMaxJsonDepth = 128;

std::uint32_t WordAt(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + at, sizeof(word));
  return word;
}

// Copying or writing a document recurses, so its depth is bounded before it is built. nlohmann's
// parser callback could do that, but takes quadratic time over a long list of objects.
struct DepthLimit : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, DepthLimit> {
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parser's names.
  bool StartObject() { return ++depth <= kMaxJsonDepth; }
  bool StartArray() { return StartObject(); }
  bool EndObject(rapidjson::SizeType /*members*/) { return --depth >= 0; }
  bool EndArray(rapidjson::SizeType elements) { return EndObject(elements); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  int depth = 0;
};

}  // namespace

absl::StatusOr<GltfChunks> SplitGltf(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return GltfChunks{.json = bytes};
  if (bytes.size() < kGlbHeaderBytes) {
    return absl::InvalidArgumentError("the GLB is truncated inside its header");
  }
  if (WordAt(bytes, 4) != 2) {
    return absl::InvalidArgumentError(
        absl::StrCat("GLB version ", WordAt(bytes, 4), " cannot be read; export it as glTF 2.0"));
  }
  const std::size_t length = WordAt(bytes, 8);
  if (length > bytes.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the GLB is truncated: it has ", bytes.size(), " of its ", length, " bytes"));
  }
  GltfChunks chunks;
  for (std::size_t at = kGlbHeaderBytes; at + kChunkHeaderBytes <= length;) {
    const std::size_t size = WordAt(bytes, at);
    const std::string_view type = bytes.substr(at + 4, 4);
    at += kChunkHeaderBytes;
    if (size > bytes.size() - at) return absl::InvalidArgumentError("a GLB chunk is truncated");
    if (type == "JSON" && chunks.json.empty()) chunks.json = bytes.substr(at, size);
    if (type == kBinaryChunk && chunks.binary.empty()) chunks.binary = bytes.substr(at, size);
    at += size;
  }
  if (chunks.json.empty()) return absl::InvalidArgumentError("the GLB has no JSON chunk");
  return chunks;
}

absl::StatusOr<nlohmann::json> ParseGltfJson(std::string_view text) {
  const std::string utf8 = ToValidUtf8(DecodeText(text));
  DepthLimit limit;
  rapidjson::StringStream stream(utf8.c_str());
  const rapidjson::ParseResult checked =
      rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, limit);
  if (limit.depth > kMaxJsonDepth) return PastLimit("levels of JSON nesting", kMaxJsonDepth);
  if (checked.IsError() && checked.Code() != rapidjson::kParseErrorNumberTooBig) {
    return absl::InvalidArgumentError(
        absl::StrCat("the glTF's JSON is truncated or damaged at byte ", checked.Offset() + 1));
  }
  nlohmann::json document =
      nlohmann::json::parse(checked.IsError() ? "" : std::string_view(utf8), nullptr, false);
  if (document.is_discarded()) {
    return absl::InvalidArgumentError("the glTF's JSON holds a number or a character out of range");
  }
  if (!document.is_object() || !document.contains("asset")) {
    return absl::InvalidArgumentError("this JSON is not glTF: it has no \"asset\"");
  }
  if (document.contains("nodes") && !document["nodes"].is_array()) {
    return absl::InvalidArgumentError("glTF 1.0 cannot be read; export it as glTF 2.0");
  }
  return document;
}

std::optional<std::string> DecodeDataUri(std::string_view uri) {
  constexpr std::string_view kMarker = ";base64,";
  const std::size_t marker = uri.find(kMarker);
  if (marker == std::string_view::npos) return std::nullopt;
  uri.remove_prefix(marker + kMarker.size());
  std::string content;
  if (!absl::Base64Unescape({uri.data(), uri.size()}, &content)) return std::nullopt;
  return content;
}

}  // namespace sinew::import
