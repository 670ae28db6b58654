#ifndef SINEW_FORMATS_IMPORT_COMMON_BVH_WORDS_H_
#define SINEW_FORMATS_IMPORT_COMMON_BVH_WORDS_H_

#include <absl/status/status.h>
#include <absl/strings/string_view.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "base/line_reader.h"

namespace sinew::import {

// Reads BVH word by word, past comments, and keeps the first fault with its line.
class BvhWords {
 public:
  explicit BvhWords(LineReader& lines) : lines_(lines) {}

  // Empty at the end of the text and after a fault.
  absl::string_view Peek();
  // Also empty at the end of the line.
  absl::string_view PeekInLine();
  void Skip() { rest_.remove_prefix(Peek().size()); }

  bool Accept(absl::string_view word);
  void Expect(absl::string_view word);
  double Number();
  // A channel's value. NaN for the words that programs print for a number that they have lost.
  std::optional<float> AcceptValue();
  std::size_t Count(std::size_t most);
  // The rest of the line up to a brace, as names may hold spaces and colons.
  std::string Name();

  // Stops, because the next word is not the one expected.
  void Fail(absl::string_view expected);
  void Stop(const absl::Status& fault) { status_.Update(fault); }
  const absl::Status& status() const { return status_; }
  std::int64_t line_number() const { return lines_.line_number(); }

 private:
  LineReader& lines_;
  std::string line_;
  absl::string_view rest_;  // Of the line.
  absl::Status status_;
};

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_BVH_WORDS_H_
