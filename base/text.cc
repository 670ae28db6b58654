#include "base/text.h"

#include <absl/strings/str_format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

namespace sinew {
namespace {

// RapidJSON's decoder is all in headers: it adds no library to a game, and loads no module in the
// import sandbox, as iconv would.
using UnicodeStream = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

struct Utf8Output {
  void Put(char byte) { text += byte; }
  std::string text;
};

// DEL and the C1 controls, the line and paragraph separators, and Unicode's Bidi_Control.
bool IsHighControl(unsigned point) {
  return (point >= 0x7F && point <= 0x9F) || point == 0x61C || point == 0x200E || point == 0x200F ||
         (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

}  // namespace

std::string DecodeText(std::string_view bytes) {
  // The stream reads one code unit ahead, and sees no mark in fewer than four bytes.
  std::string padded;
  padded.reserve(bytes.size() + 4);
  padded.append(bytes).append(4, ' ');
  rapidjson::MemoryStream memory(padded.data(), padded.size());
  UnicodeStream input(memory);
  if (input.GetType() == rapidjson::kUTF8) {
    padded.erase(bytes.size()).erase(0, input.Tell() - 1);
    return padded;
  }
  Utf8Output output;
  while (input.Tell() <= bytes.size()) {
    unsigned point = 0;
    const bool whole = rapidjson::AutoUTF<unsigned>::Decode(input, &point);
    rapidjson::UTF8<>::Encode(output, whole ? point : U'\uFFFD');
  }
  return std::move(output.text);
}

bool IsWideText(std::string_view start) {
  rapidjson::MemoryStream memory(start.data(), start.size());
  return UnicodeStream(memory).GetType() != rapidjson::kUTF8;
}

std::string ToValidUtf8(std::string_view name) {
  rapidjson::MemoryStream input(name.data(), name.size());
  for (unsigned point = 0; input.Tell() < name.size();) {
    if (rapidjson::UTF8<>::Decode(input, &point)) continue;
    Utf8Output output;
    for (const unsigned char letter : name) rapidjson::UTF8<>::Encode(output, letter);
    return std::move(output.text);
  }
  return std::string(name);
}

std::string EscapeControls(std::string_view text, std::string_view kept) {
  std::string escaped;
  while (!text.empty()) {
    rapidjson::MemoryStream input(text.data(), text.size());
    unsigned point = 0;
    const bool whole = rapidjson::UTF8<>::Decode(input, &point);
    const std::size_t length = whole ? input.Tell() : 1;
    if (!whole || (point < ' ' && kept.find(text.front()) == std::string_view::npos)) {
      absl::StrAppendFormat(&escaped, "\\x%02x", static_cast<unsigned char>(text.front()));
    } else if (IsHighControl(point)) {
      absl::StrAppendFormat(&escaped, "\\u%04x", point);
    } else {
      escaped += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return escaped;
}

}  // namespace sinew
