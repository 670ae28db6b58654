#ifndef SINEW_FORMATS_RECORDING_JSON_WRITER_H_
#define SINEW_FORMATS_RECORDING_JSON_WRITER_H_

// For JSON that is not one of the API's messages, though it may hold some.

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <string>
#include <string_view>

#include "formats/recording/json.h"

namespace sinew {

using JsonWriter = rapidjson::Writer<rapidjson::StringBuffer>;

// The text that `write` gives a new writer.
template <typename Writer = JsonWriter, typename Write>
std::string WriteJson(Write write) {
  rapidjson::StringBuffer text;
  Writer writer(text);
  write(writer);
  return {text.GetString(), text.GetSize()};
}

// A value or a member's name.
template <typename Writer>
void WriteString(std::string_view text, Writer& writer) {
  writer.String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
}

// As ToJson.
void WriteMessage(const google::protobuf::Message& message, JsonWriter& writer);

}  // namespace sinew

#endif  // SINEW_FORMATS_RECORDING_JSON_WRITER_H_
