#ifndef SINEW_SOLVER_STAGES_PRIOR_WEIGHTS_FILE_H_
#define SINEW_SOLVER_STAGES_PRIOR_WEIGHTS_FILE_H_

// weights.bin, as tools/training/export.py writes it: lines of a name and a value, an empty line,
// and then the layers. The lines are read while compiling, so the trainer's settings.py is the one
// place where a shape or a gain is written, and explains each. The file is large: include this
// from no other header.

#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

namespace sinew::weights_file {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the compiler counts the bytes.
inline constexpr std::uint8_t kBytes[] = {
#include "prior_weights.inc"
};

consteval std::size_t NextLine(std::size_t at) {
  while (kBytes[at] != '\n') ++at;
  return at + 1;
}

consteval std::size_t HeaderSize() {
  std::size_t at = 0;
  while (kBytes[at] != '\n') at = NextLine(at);
  return at + 1;
}

consteval double NumberAt(std::size_t at) {
  if (kBytes[at] == '-') return -NumberAt(at + 1);
  double digits = 0;
  double divisor = 1;
  for (bool fraction = false; kBytes[at] != '\n'; ++at) {
    if (kBytes[at] == '.') {
      fraction = true;
      continue;
    }
    if (kBytes[at] < '0' || kBytes[at] > '9') std::abort();  // The value is no plain decimal.
    digits = digits * 10 + (kBytes[at] - '0');
    if (fraction) divisor *= 10;
  }
  return digits / divisor;
}

consteval double Number(std::string_view name) {
  for (std::size_t at = 0; kBytes[at] != '\n'; at = NextLine(at)) {
    std::size_t same = 0;
    while (same < name.size() && static_cast<char>(kBytes[at + same]) == name[same]) ++same;
    if (same == name.size() && kBytes[at + same] == ' ') return NumberAt(at + same + 1);
  }
  std::abort();  // The file has no such line.
}

consteval float Setting(std::string_view name) { return static_cast<float>(Number(name)); }
consteval int Count(std::string_view name) { return static_cast<int>(Number(name)); }

inline constexpr std::span<const std::uint8_t> kLayerBytes =
    std::span(kBytes).subspan(HeaderSize());

static_assert(Count("sinew_prior") == 2, "weights.bin is of another version");

}  // namespace sinew::weights_file

#endif  // SINEW_SOLVER_STAGES_PRIOR_WEIGHTS_FILE_H_
