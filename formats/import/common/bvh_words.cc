#include "formats/import/common/bvh_words.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <cmath>

#include "base/text.h"
#include "formats/import/common/bvh.h"

namespace sinew::import {
namespace {

constexpr double kLargestBvhNumber = 1e9;
constexpr std::size_t kQuotedBytes = 40;

bool SeparatesWords(unsigned char letter) { return letter <= ' ' || letter == ':'; }
bool IsBrace(char letter) { return letter == '{' || letter == '}'; }

// Drops what comes before the first word, which it returns.
absl::string_view FirstWord(absl::string_view& text) {
  while (!text.empty() && SeparatesWords(text.front())) text.remove_prefix(1);
  if (text.empty() || text.front() == '#' || absl::StartsWith(text, "//")) return {};
  if (IsBrace(text.front())) return text.substr(0, 1);
  std::size_t size = 0;
  while (size < text.size() && !SeparatesWords(text[size]) && !IsBrace(text[size])) ++size;
  return text.substr(0, size);
}

std::optional<double> NumberIn(absl::string_view word) {
  double value = 0;
  if (absl::SimpleAtod(word, &value)) return value;
  // Exporters that follow the user's locale write a decimal comma.
  if (absl::SimpleAtod(absl::StrReplaceAll(word, {{",", "."}}), &value)) return value;
  // Microsoft's C library prints 1.#QNAN, -1.#IND and 1.#INF.
  if (absl::StrContains(word, "1.#")) return NAN;
  return std::nullopt;
}

}  // namespace

bool IsBlankOrComment(std::string_view line) {
  absl::string_view text(line.data(), line.size());
  return FirstWord(text).empty();
}

bool OpensBvh(std::string_view line) {
  absl::string_view text(line.data(), line.size());
  return absl::StartsWithIgnoreCase(FirstWord(text), "HIERARCHY");
}

absl::string_view BvhWords::PeekInLine() { return status_.ok() ? FirstWord(rest_) : ""; }

absl::string_view BvhWords::Peek() {
  absl::string_view word = PeekInLine();
  while (word.empty() && status_.ok()) {
    rest_ = {};
    const absl::StatusOr<bool> more = lines_.Next(line_);
    Stop(more.status());
    if (!more.value_or(false)) break;
    // Text that has passed through a web page may have no-break spaces.
    absl::StrReplaceAll({{"\xC2\xA0", " "}}, &line_);
    rest_ = line_;
    word = PeekInLine();
  }
  return word;
}

bool BvhWords::Accept(absl::string_view word) {
  if (!absl::EqualsIgnoreCase(Peek(), word)) return false;
  Skip();
  return true;
}

void BvhWords::Expect(absl::string_view word) {
  if (!Accept(word)) Fail(word);
}

double BvhWords::Number() {
  const double value = NumberIn(Peek()).value_or(NAN);
  if (!(std::abs(value) <= kLargestBvhNumber)) {
    Fail("a number");
    return 0;
  }
  Skip();
  return value;
}

std::optional<float> BvhWords::AcceptValue() {
  const absl::string_view word = Peek();
  const std::optional<double> value = NumberIn(word);
  if (!value || (std::isfinite(*value) && std::abs(*value) > kLargestBvhNumber)) return {};
  rest_.remove_prefix(word.size());
  return std::isfinite(*value) ? static_cast<float>(*value) : NAN;
}

std::size_t BvhWords::Count(std::size_t most) {
  std::size_t count = 0;
  if (!absl::SimpleAtoi(Peek(), &count) || count > most) {
    Fail(absl::StrCat("a count of at most ", most));
    return 0;
  }
  Skip();
  return count;
}

std::string BvhWords::Name() {
  const absl::string_view name = rest_.substr(0, rest_.find('{'));
  rest_.remove_prefix(name.size());
  return ToValidUtf8(std::string(absl::StripAsciiWhitespace(name)));
}

void BvhWords::Fail(absl::string_view expected) {
  const std::string found = ToValidUtf8(std::string(Peek().substr(0, kQuotedBytes)));
  const std::int64_t line = line_number();
  Skip();
  const bool was_last = Peek().empty();
  Stop(absl::InvalidArgumentError(
      absl::StrCat("BVH line ", line, ": expected ", expected,
                   was_last ? ", but the file is truncated" : ", not '" + found + "'")));
}

}  // namespace sinew::import
