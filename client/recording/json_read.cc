#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/message.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "client/recording/json.h"

namespace sinew {
namespace {

namespace pb = google::protobuf;

absl::string_view TextOf(const rapidjson::Value& value) {
  return value.IsString() ? absl::string_view(value.GetString(), value.GetStringLength()) : "";
}

// The parser leaves numbers as text, as the mapping allows them in quotes too.
template <typename Number>
std::optional<Number> NumberOf(const rapidjson::Value& value) {
  Number number{};
  if constexpr (std::is_same_v<Number, float>) {
    if (absl::SimpleAtof(TextOf(value), &number)) return number;
  } else if constexpr (std::is_same_v<Number, double>) {
    if (absl::SimpleAtod(TextOf(value), &number)) return number;
  } else {
    if (absl::SimpleAtoi(TextOf(value), &number)) return number;
    // Languages without integers write 1e9, or a time with a fraction of a nanosecond.
    const double real = std::round(NumberOf<double>(value).value_or(NAN));
    if (real >= static_cast<double>(std::numeric_limits<Number>::min()) &&
        real < static_cast<double>(std::numeric_limits<Number>::max())) {
      return static_cast<Number>(real);
    }
  }
  return std::nullopt;
}

std::optional<int> EnumOf(const rapidjson::Value& value, const pb::EnumDescriptor& type) {
  // Every value starts as the first one does: "TRACKER_" of "TRACKER_UNSPECIFIED".
  const std::string& first = type.value(0)->name();
  const std::string name = absl::AsciiStrToUpper(TextOf(value));
  for (const std::string& full_name : {name, first.substr(0, first.rfind('_') + 1) + name}) {
    if (const auto* known = type.FindValueByName(full_name)) return known->number();
  }
  return NumberOf<int>(value);
}

std::optional<std::string> StringOf(const rapidjson::Value& value, bool base64) {
  if (!value.IsString()) return std::nullopt;
  std::string bytes(TextOf(value));
  if (!base64 || absl::Base64Unescape(TextOf(value), &bytes) ||
      absl::WebSafeBase64Unescape(TextOf(value), &bytes)) {
    return bytes;
  }
  return std::nullopt;
}

// Sets a singular field, or adds to a repeated one. Returns what was expected, or null if all went
// well.
const char* StoreScalar(const rapidjson::Value& value, const pb::FieldDescriptor& field,
                        pb::Message& message) {
  using R = pb::Reflection;
  const auto store = [&](auto parsed, auto set, auto add, const char* expected) -> const char* {
    if (!parsed) return expected;
    (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field, *parsed);
    return nullptr;
  };
  switch (field.cpp_type()) {
    case pb::FieldDescriptor::CPPTYPE_FLOAT:
      return store(NumberOf<float>(value), &R::SetFloat, &R::AddFloat, "a number");
    case pb::FieldDescriptor::CPPTYPE_DOUBLE:
      return store(NumberOf<double>(value), &R::SetDouble, &R::AddDouble, "a number");
    case pb::FieldDescriptor::CPPTYPE_INT32:
      return store(NumberOf<std::int32_t>(value), &R::SetInt32, &R::AddInt32, "a whole number");
    case pb::FieldDescriptor::CPPTYPE_INT64:
      return store(NumberOf<std::int64_t>(value), &R::SetInt64, &R::AddInt64, "a whole number");
    case pb::FieldDescriptor::CPPTYPE_UINT32:
      return store(NumberOf<std::uint32_t>(value), &R::SetUInt32, &R::AddUInt32, "a count");
    case pb::FieldDescriptor::CPPTYPE_UINT64:
      return store(NumberOf<std::uint64_t>(value), &R::SetUInt64, &R::AddUInt64, "a count");
    case pb::FieldDescriptor::CPPTYPE_BOOL:
      return store(value.IsBool() ? std::optional(value.GetBool()) : std::nullopt, &R::SetBool,
                   &R::AddBool, "true or false");
    case pb::FieldDescriptor::CPPTYPE_ENUM:
      return store(EnumOf(value, *field.enum_type()), &R::SetEnumValue, &R::AddEnumValue,
                   "one of its enum's values");
    default:
      return store(StringOf(value, field.type() == pb::FieldDescriptor::TYPE_BYTES), &R::SetString,
                   &R::AddString, "text");
  }
}

const pb::FieldDescriptor* FindField(const pb::Descriptor& type, absl::string_view name) {
  for (int i = 0; i < type.field_count(); ++i) {
    const pb::FieldDescriptor* field = type.field(i);
    if (field->name() == name || field->json_name() == name) return field;
  }
  return nullptr;
}

// The field's path grows as the fault is handed outwards.
struct JsonFault {
  std::string path;
  std::string cause;
};

class JsonReader {
 public:
  explicit JsonReader(std::set<std::string>* unknown_fields) : unknown_fields_(unknown_fields) {}

  std::optional<JsonFault> ReadMessage(const rapidjson::Value& object, pb::Message& message) const {
    if (!object.IsObject()) return JsonFault{"", "must be a JSON object"};
    const pb::Descriptor& type = *message.GetDescriptor();
    for (auto member = object.MemberBegin(); member != object.MemberEnd(); ++member) {
      const absl::string_view name = TextOf(member->name);
      std::optional<JsonFault> fault;
      if (const pb::FieldDescriptor* field = FindField(type, name)) {
        fault = ReadField(member->value, *field, message);
      } else if (unknown_fields_ == nullptr) {
        fault = JsonFault{"", "is not a field of " + type.name()};
      } else if (unknown_fields_->size() < kMaxUnknownFields) {
        unknown_fields_->insert(absl::StrCat(type.name(), ".", absl::Utf8SafeCEscape(name)));
      }
      if (fault) {
        fault->path =
            absl::StrCat(absl::Utf8SafeCEscape(name), fault->path.empty() ? "" : ".", fault->path);
        return fault;
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kMaxUnknownFields = 20;

  std::optional<JsonFault> ReadField(const rapidjson::Value& value,
                                     const pb::FieldDescriptor& field, pb::Message& message) const {
    if (value.IsNull()) return std::nullopt;
    if (!field.is_repeated()) return ReadValue(value, field, message);
    if (!value.IsArray()) return JsonFault{"", "must be a list"};
    for (const rapidjson::Value& element : value.GetArray()) {
      if (auto fault = ReadValue(element, field, message)) return fault;
    }
    return std::nullopt;
  }

  std::optional<JsonFault> ReadValue(const rapidjson::Value& value,
                                     const pb::FieldDescriptor& field, pb::Message& message) const {
    if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_MESSAGE) {
      const pb::Reflection& reflection = *message.GetReflection();
      return ReadMessage(value, field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                                    : *reflection.MutableMessage(&message, &field));
    }
    const char* expected = StoreScalar(value, field, message);
    if (expected == nullptr) return std::nullopt;
    return JsonFault{"", absl::StrCat("must be ", expected)};
  }

  std::set<std::string>* unknown_fields_;
};

std::string PlaceIn(const std::string& text, std::size_t offset) {
  const std::string before = text.substr(0, offset);
  const std::size_t line_end = before.rfind('\n');
  if (line_end == std::string::npos) return absl::StrCat("column ", offset + 1);
  return absl::StrCat("line ", std::ranges::count(before, '\n') + 1, ", column ",
                      offset - line_end);
}

}  // namespace

absl::Status FromJson(std::string text, pb::Message& message,
                      std::set<std::string>* unknown_fields) {
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseNanAndInfFlag |
                              rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag |
                              rapidjson::kParseValidateEncodingFlag;
  rapidjson::Document document;
  if (document.ParseInsitu<kFlags>(text.data()).HasParseError()) {
    return absl::DataLossError(absl::StrCat("not JSON at ",
                                            PlaceIn(text, document.GetErrorOffset()), ": ",
                                            rapidjson::GetParseError_En(document.GetParseError())));
  }
  message.Clear();
  const auto fault = JsonReader(unknown_fields).ReadMessage(document, message);
  if (!fault) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(fault->path.empty() ? "it" : "'" + fault->path + "'", " ", fault->cause));
}

}  // namespace sinew
