#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/message.h>
#include <rapidjson/prettywriter.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

#include "base/text.h"
#include "formats/recording/json_writer.h"

namespace sinew {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;
using PrettyJsonWriter = rapidjson::PrettyWriter<rapidjson::StringBuffer>;

// RapidJSON writes only doubles, which would give a float twice the digits that it needs.
template <typename Real, typename Writer>
void WriteReal(Real value, Writer& writer) {
  if (std::isnan(value)) {
    writer.String("NaN");
  } else if (std::isinf(value)) {
    writer.String(value > 0 ? "Infinity" : "-Infinity");
  } else {
    std::array<char, 32> digits;
    const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
    writer.RawValue(digits.data(), end - digits.data(), rapidjson::kNumberType);
  }
}

// A singular field of a message, or one element of a repeated field.
struct FieldValue {
  template <typename Getter, typename ElementGetter>
  decltype(auto) Get(Getter getter, ElementGetter element_getter) const {
    return index ? (reflection->*element_getter)(*message, field, *index)
                 : (reflection->*getter)(*message, field);
  }

  const Message* message;
  const Reflection* reflection;
  const FieldDescriptor* field;
  std::optional<int> index;
};

template <typename Writer>
void WriteScalar(const FieldValue& value, Writer& writer) {
  using R = Reflection;
  switch (value.field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_FLOAT:
      return WriteReal(value.Get(&R::GetFloat, &R::GetRepeatedFloat), writer);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return WriteReal(value.Get(&R::GetDouble, &R::GetRepeatedDouble), writer);
    case FieldDescriptor::CPPTYPE_INT64:
      return WriteString(absl::StrCat(value.Get(&R::GetInt64, &R::GetRepeatedInt64)), writer);
    case FieldDescriptor::CPPTYPE_UINT64:
      return WriteString(absl::StrCat(value.Get(&R::GetUInt64, &R::GetRepeatedUInt64)), writer);
    case FieldDescriptor::CPPTYPE_INT32:
      writer.Int(value.Get(&R::GetInt32, &R::GetRepeatedInt32));
      return;
    case FieldDescriptor::CPPTYPE_UINT32:
      writer.Uint(value.Get(&R::GetUInt32, &R::GetRepeatedUInt32));
      return;
    case FieldDescriptor::CPPTYPE_BOOL:
      writer.Bool(value.Get(&R::GetBool, &R::GetRepeatedBool));
      return;
    case FieldDescriptor::CPPTYPE_ENUM: {
      const int number = value.Get(&R::GetEnumValue, &R::GetRepeatedEnumValue);
      const auto* known = value.field->enum_type()->FindValueByNumber(number);
      if (known != nullptr) return WriteString(known->name(), writer);
      writer.Int(number);
      return;
    }
    default: {
      const std::string bytes = value.Get(&R::GetString, &R::GetRepeatedString);
      const bool binary = value.field->type() == FieldDescriptor::TYPE_BYTES;
      if (binary) return WriteString(absl::Base64Escape(bytes), writer);
      // JSON itself escapes only some of what can steer the terminal that shows it.
      const std::string quoted =
          EscapeControls(WriteJson([&](JsonWriter& text) { WriteString(bytes, text); }));
      writer.RawValue(quoted.data(), quoted.size(), rapidjson::kStringType);
    }
  }
}

void KeepListOnOneLine(bool /*keep*/, JsonWriter& /*writer*/) {}
void KeepListOnOneLine(bool keep, PrettyJsonWriter& writer) {
  writer.SetFormatOptions(keep ? rapidjson::kFormatSingleLineArray : rapidjson::kFormatDefault);
}

template <typename Writer>
void WriteObject(const Message& message, Writer& writer) {
  const Reflection* reflection = message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection->ListFields(message, &fields);
  writer.StartObject();
  for (const FieldDescriptor* field : fields) {
    WriteString(field->name(), writer);
    const bool nested = field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE;
    if (!field->is_repeated()) {
      nested ? WriteObject(reflection->GetMessage(message, field), writer)
             : WriteScalar({&message, reflection, field}, writer);
      continue;
    }
    writer.StartArray();
    KeepListOnOneLine(!nested, writer);
    for (int i = 0, size = reflection->FieldSize(message, field); i < size; ++i) {
      nested ? WriteObject(reflection->GetRepeatedMessage(message, field, i), writer)
             : WriteScalar({&message, reflection, field, i}, writer);
    }
    writer.EndArray();
    KeepListOnOneLine(false, writer);
  }
  writer.EndObject();
}

}  // namespace

void WriteMessage(const Message& message, JsonWriter& writer) { WriteObject(message, writer); }

std::string ToJson(const Message& message) {
  return WriteJson([&](JsonWriter& writer) { WriteObject(message, writer); });
}

std::string ToPrettyJson(const Message& message) {
  return WriteJson<PrettyJsonWriter>(
      [&](PrettyJsonWriter& writer) { WriteObject(message, writer.SetIndent(' ', 2)); });
}

}  // namespace sinew
