#include "formats/import/common/glb.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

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

std::string Word(std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  return {reinterpret_cast<const char*>(&word), sizeof(word)};
}

void AppendChunk(std::string_view type, std::string_view content, char padding, std::string& glb) {
  const std::size_t padded = (content.size() + 3) / 4 * 4;
  glb.append(Word(padded)).append(type).append(content).append(padded - content.size(), padding);
}

// Copying or writing a document recurses, so its depth is bounded before it is parsed.
bool NestsTooDeeply(std::string_view json) {
  std::int64_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size() && depth <= kMaxJsonDepth; ++at) {
    const char letter = json[at];
    if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (letter == '\\') ++at;
    } else if (letter == '{' || letter == '[') {
      ++depth;
    } else if (letter == '}' || letter == ']') {
      --depth;
    }
  }
  return depth > kMaxJsonDepth;
}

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

std::string JoinGlb(const nlohmann::json& document, std::string_view binary) {
  std::string glb = "glTF" + Word(2) + Word(0);
  AppendChunk("JSON", document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), ' ',
              glb);
  if (!binary.empty()) AppendChunk(kBinaryChunk, binary, '\0', glb);
  return std::move(glb.replace(8, 4, Word(glb.size())));
}

absl::StatusOr<nlohmann::json> ParseGltfJson(std::string_view text) {
  const std::string utf8 = ToValidUtf8(DecodeText(text));
  if (NestsTooDeeply(utf8)) return PastLimit("levels of JSON nesting", kMaxJsonDepth);
  nlohmann::json document;
  try {
    document = nlohmann::json::parse(utf8);
  } catch (const nlohmann::json::parse_error& error) {
    return absl::InvalidArgumentError(
        absl::StrCat("the glTF's JSON is truncated or damaged at byte ", error.byte));
  } catch (const nlohmann::json::exception&) {
    return absl::InvalidArgumentError("the glTF's JSON holds a number out of range");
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
