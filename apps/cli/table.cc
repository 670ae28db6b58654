#include "apps/cli/table.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/text.h"

namespace sinew {
namespace {

std::size_t LetterCount(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

}  // namespace

std::string FormatTable(const std::vector<TableRow>& rows) {
  std::vector<TableRow> shown = rows;
  std::vector<std::size_t> widths;
  for (TableRow& row : shown) {
    for (std::string& cell : row) cell = EscapeControls(cell);
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], LetterCount(row[i]));
  }
  std::string text;
  for (const TableRow& row : shown) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line.append(row[i]).append(widths[i] - LetterCount(row[i]) + 2, ' ');
    }
    absl::StripTrailingAsciiWhitespace(&line);
    text.append(line).append("\n");
  }
  return text;
}

std::string IdOf(std::string_view name) { return std::string(name.substr(name.rfind('/') + 1)); }

}  // namespace sinew
