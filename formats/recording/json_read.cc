#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/message.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <vector>

#include "formats/recording/json.h"

namespace sinew {
namespace {

namespace pb = google::protobuf;

struct JsonScalar {
  absl::string_view text;
  std::optional<bool> truth;
};

// The parser leaves numbers as text, as the mapping allows them in quotes too.
template <typename Number>
std::optional<Number> NumberOf(const JsonScalar& value) {
  Number number{};
  if constexpr (std::is_same_v<Number, float>) {
    if (absl::SimpleAtof(value.text, &number)) return number;
  } else if constexpr (std::is_same_v<Number, double>) {
    if (absl::SimpleAtod(value.text, &number)) return number;
  } else {
    if (absl::SimpleAtoi(value.text, &number)) return number;
    // Languages without integers write 1e9, or a time with a fraction of a nanosecond.
    const double real = std::round(NumberOf<double>(value).value_or(NAN));
    if (real >= static_cast<double>(std::numeric_limits<Number>::min()) &&
        real < static_cast<double>(std::numeric_limits<Number>::max())) {
      return static_cast<Number>(real);
    }
  }
  return std::nullopt;
}

std::optional<int> EnumOf(const JsonScalar& value, const pb::EnumDescriptor& type) {
  // Every value starts as the first one does: "TRACKER_" of "TRACKER_UNSPECIFIED".
  const std::string& first = type.value(0)->name();
  const std::string name = absl::AsciiStrToUpper(value.text);
  for (const std::string& full_name : {name, first.substr(0, first.rfind('_') + 1) + name}) {
    if (const auto* known = type.FindValueByName(full_name)) return known->number();
  }
  return NumberOf<int>(value);
}

// The parser checks the file's own bytes, but lets half of an escaped surrogate pair through.
bool HoldsSurrogate(absl::string_view text) {
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i] == '\xED' && static_cast<unsigned char>(text[i + 1]) >= 0xA0) return true;
  }
  return false;
}

std::optional<std::string> StringOf(const JsonScalar& value, bool base64) {
  if (value.truth || HoldsSurrogate(value.text)) return std::nullopt;
  std::string bytes(value.text);
  if (!base64 || absl::Base64Unescape(value.text, &bytes) ||
      absl::WebSafeBase64Unescape(value.text, &bytes)) {
    return bytes;
  }
  return std::nullopt;
}

// Sets a singular field, or adds to a repeated one. Returns what was expected, or null if all went
// well.
const char* StoreScalar(const JsonScalar& value, const pb::FieldDescriptor& field,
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
      return store(value.truth, &R::SetBool, &R::AddBool, "true or false");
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

// Fills a message from the parser's events. Each returns false to stop at a fault.
class MessageFiller : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, MessageFiller> {
 public:
  MessageFiller(pb::Message& message, std::set<std::string>* unknown_fields)
      : root_(&message), unknown_fields_(unknown_fields) {}

  // The names are the parser's, which finds them without virtual calls.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  bool Null() { return IsSkipping() || (!levels_.empty() && !levels_.back().in_list) || Store({}); }
  bool Bool(bool truth) { return IsSkipping() || Store({.truth = truth}); }
  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    return IsSkipping() || Store({.text = {text, length}});
  }

  bool StartObject() {
    if (IsSkipping()) return ++skipped_depth_ > 0;
    if (levels_.empty()) {
      levels_.push_back({root_});
      return true;
    }
    const auto [message, field, in_list] = levels_.back();
    if (field->is_repeated() != in_list) return Refuse("must be a list");
    if (field->cpp_type() != pb::FieldDescriptor::CPPTYPE_MESSAGE)
      return Refuse("cannot be an object");
    const pb::Reflection& reflection = *message->GetReflection();
    levels_.push_back({in_list ? reflection.AddMessage(message, field)
                               : reflection.MutableMessage(message, field)});
    return true;
  }

  bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    constexpr std::size_t kMaxUnknownFields = 20;
    if (skipped_depth_ > 0) return true;
    const pb::Descriptor& type = *levels_.back().message->GetDescriptor();
    levels_.back().field = FindField(type, {text, length});
    if (levels_.back().field != nullptr) return true;
    const std::string name = absl::Utf8SafeCEscape({text, length});
    if (unknown_fields_ == nullptr) return Refuse("is not a field of " + type.name(), name);
    if (unknown_fields_->size() < kMaxUnknownFields)
      unknown_fields_->insert(type.name() + "." + name);
    return true;
  }

  bool EndObject(rapidjson::SizeType /*members*/) {
    if (skipped_depth_ > 0) return --skipped_depth_ >= 0;
    levels_.pop_back();
    return true;
  }

  bool StartArray() {
    if (IsSkipping()) return ++skipped_depth_ > 0;
    if (levels_.empty()) return Refuse("must be a JSON object");
    Level& level = levels_.back();
    if (!level.field->is_repeated() || level.in_list) return Refuse("cannot be a list");
    level.in_list = true;
    return true;
  }

  bool EndArray(rapidjson::SizeType /*elements*/) {
    if (skipped_depth_ > 0) return --skipped_depth_ >= 0;
    levels_.back().in_list = false;
    return true;
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  const absl::Status& fault() const { return fault_; }

 private:
  struct Level {
    pb::Message* message;
    const pb::FieldDescriptor* field = nullptr;  // Whose value comes next; null if it is unknown.
    bool in_list = false;
  };

  bool IsSkipping() const { return !levels_.empty() && levels_.back().field == nullptr; }

  bool Store(const JsonScalar& value) {
    if (levels_.empty()) return Refuse("must be a JSON object");
    const auto [message, field, in_list] = levels_.back();
    if (field->is_repeated() != in_list) return Refuse("must be a list");
    if (field->cpp_type() == pb::FieldDescriptor::CPPTYPE_MESSAGE)
      return Refuse("must be a JSON object");
    const char* expected = StoreScalar(value, *field, *message);
    return expected == nullptr || Refuse(absl::StrCat("must be ", expected));
  }

  bool Refuse(const std::string& cause, const std::string& unknown_name = "") {
    std::string path;
    for (const Level& level : levels_) {
      absl::StrAppend(&path, path.empty() ? "" : ".",
                      level.field ? level.field->name() : unknown_name);
    }
    fault_ = absl::InvalidArgumentError((levels_.empty() ? "it " : "'" + path + "' ") + cause);
    return false;
  }

  pb::Message* root_;
  std::set<std::string>* unknown_fields_;
  std::vector<Level> levels_;
  std::int64_t skipped_depth_ = 0;  // Inside the value of an unknown field.
  absl::Status fault_;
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
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseIterativeFlag |
                              rapidjson::kParseNanAndInfFlag |
                              rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag |
                              rapidjson::kParseValidateEncodingFlag;
  message.Clear();
  MessageFiller filler(message, unknown_fields);
  // RapidJSON takes all the bytes that a character's first one promises, even past the end.
  text.append(3, '\0');
  rapidjson::InsituStringStream stream(text.data());
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, filler);
  if (!result.IsError() || !filler.fault().ok()) return filler.fault();
  return absl::DataLossError(absl::StrCat("not JSON at ", PlaceIn(text, result.Offset()), ": ",
                                          rapidjson::GetParseError_En(result.Code())));
}

}  // namespace sinew
