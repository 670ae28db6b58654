#ifndef SINEW_BASE_COMMAND_LINE_CONFIG_FILE_H_
#define SINEW_BASE_COMMAND_LINE_CONFIG_FILE_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

namespace sinew {

struct ConfigLine {
  int number = 0;
  std::string flag;  // Without its dashes.
  std::string value;
};

// Reads lines of `flag = value`. The value is the rest of the line, or what is in quotes, and a
// leading `~/` is the home folder. A flag alone is true. `#` after a space starts a comment.
absl::StatusOr<std::vector<ConfigLine>> ReadConfigLines(const std::string& path);

}  // namespace sinew

#endif  // SINEW_BASE_COMMAND_LINE_CONFIG_FILE_H_
