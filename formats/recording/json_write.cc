#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <google/protobuf/message.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

#include "formats/recording/json.h"

namespace sinew {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

template <typename Real>
void AppendReal(Real value, std::string& text) {
  if (std::isnan(value)) {
    text += R"("NaN")";
  } else if (std::isinf(value)) {
    text += value > 0 ? R"("Infinity")" : R"("-Infinity")";
  } else {
    std::array<char, 32> digits;
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  }
}

void AppendQuoted(std::string_view value, std::string& text) {
  text += '"';
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') text += '\\';
    if (static_cast<unsigned char>(letter) < ' ') {
      absl::StrAppendFormat(&text, "\\u%04x", letter);
    } else {
      text += letter;
    }
  }
  text += '"';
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

void AppendScalar(const FieldValue& value, std::string& text) {
  using R = Reflection;
  switch (value.field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_FLOAT:
      AppendReal(value.Get(&R::GetFloat, &R::GetRepeatedFloat), text);
      break;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      AppendReal(value.Get(&R::GetDouble, &R::GetRepeatedDouble), text);
      break;
    case FieldDescriptor::CPPTYPE_INT32:
      absl::StrAppend(&text, value.Get(&R::GetInt32, &R::GetRepeatedInt32));
      break;
    case FieldDescriptor::CPPTYPE_UINT32:
      absl::StrAppend(&text, value.Get(&R::GetUInt32, &R::GetRepeatedUInt32));
      break;
    case FieldDescriptor::CPPTYPE_INT64:
      absl::StrAppend(&text, "\"", value.Get(&R::GetInt64, &R::GetRepeatedInt64), "\"");
      break;
    case FieldDescriptor::CPPTYPE_UINT64:
      absl::StrAppend(&text, "\"", value.Get(&R::GetUInt64, &R::GetRepeatedUInt64), "\"");
      break;
    case FieldDescriptor::CPPTYPE_BOOL:
      text += value.Get(&R::GetBool, &R::GetRepeatedBool) ? "true" : "false";
      break;
    case FieldDescriptor::CPPTYPE_ENUM: {
      const int number = value.Get(&R::GetEnumValue, &R::GetRepeatedEnumValue);
      const auto* known = value.field->enum_type()->FindValueByNumber(number);
      text += known ? absl::StrCat("\"", known->name(), "\"") : absl::StrCat(number);
      break;
    }
    default: {
      const std::string bytes = value.Get(&R::GetString, &R::GetRepeatedString);
      const bool binary = value.field->type() == FieldDescriptor::TYPE_BYTES;
      AppendQuoted(binary ? absl::Base64Escape(bytes) : bytes, text);
    }
  }
}

class JsonWriter {
 public:
  JsonWriter(std::string& text, bool pretty) : text_(&text), pretty_(pretty) {}

  void WriteMessage(const Message& message, int depth) {
    const Reflection* reflection = message.GetReflection();
    std::vector<const FieldDescriptor*> fields;
    reflection->ListFields(message, &fields);
    *text_ += '{';
    for (const FieldDescriptor* field : fields) {
      if (field != fields.front()) *text_ += ',';
      BreakLine(depth + 1);
      text_->append("\"").append(field->name()).append(pretty_ ? "\": " : "\":");
      if (field->is_repeated()) {
        WriteList({&message, reflection, field}, depth + 1);
      } else {
        WriteValue({&message, reflection, field}, depth + 1);
      }
    }
    if (!fields.empty()) BreakLine(depth);
    *text_ += '}';
  }

 private:
  void WriteList(FieldValue value, int depth) {
    const bool nested = value.field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE;
    const int size = value.reflection->FieldSize(*value.message, value.field);
    *text_ += '[';
    for (int i = 0; i < size; ++i) {
      if (i > 0) *text_ += ',';
      if (nested) BreakLine(depth + 1);
      value.index = i;
      WriteValue(value, depth + 1);
    }
    if (nested) BreakLine(depth);
    *text_ += ']';
  }

  void WriteValue(const FieldValue& value, int depth) {
    if (value.field->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE) {
      AppendScalar(value, *text_);
    } else if (value.index) {
      WriteMessage(value.reflection->GetRepeatedMessage(*value.message, value.field, *value.index),
                   depth);
    } else {
      WriteMessage(value.reflection->GetMessage(*value.message, value.field), depth);
    }
  }

  void BreakLine(int depth) {
    if (pretty_) text_->append("\n").append(2 * depth, ' ');
  }

  std::string* text_;
  bool pretty_;
};

}  // namespace

void AppendJson(const Message& message, std::string& text) {
  JsonWriter(text, false).WriteMessage(message, 0);
}

std::string ToJson(const Message& message) {
  std::string text;
  AppendJson(message, text);
  return text;
}

std::string JsonString(std::string_view text) {
  std::string quoted;
  AppendQuoted(text, quoted);
  return quoted;
}

std::string ToPrettyJson(const Message& message) {
  std::string text;
  JsonWriter(text, true).WriteMessage(message, 0);
  return text;
}

}  // namespace sinew
