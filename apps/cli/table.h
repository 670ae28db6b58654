#ifndef SINEW_APPS_CLI_TABLE_H_
#define SINEW_APPS_CLI_TABLE_H_

#include <string>
#include <string_view>
#include <vector>

namespace sinew {

using TableRow = std::vector<std::string>;

// Columns lined up. Control characters, which a name could use to drive the terminal, become '?'.
std::string FormatTable(const std::vector<TableRow>& rows);

// The last part of a name such as "rigs/1f0c".
std::string IdOf(std::string_view name);

}  // namespace sinew

#endif  // SINEW_APPS_CLI_TABLE_H_
