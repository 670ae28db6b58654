#ifndef SINEW_APPS_CLI_STATE_FLAGS_H_
#define SINEW_APPS_CLI_STATE_FLAGS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "base/command_line/command_line.h"
#include "sinew/v1/avatar.pb.h"

namespace sinew {

// Carries out assignments such as "settings.scale=1.2", and returns the fields that they name. A
// value is JSON or a bare word; an empty one clears the field.
absl::StatusOr<std::vector<std::string>> Assign(const std::vector<std::string>& assignments,
                                                v1::Avatar& avatar);

// An avatar's state from --state, --set, --equip and --scale; each wins over those before it.
class StateFlags {
 public:
  void Declare(Flags& flags);
  absl::StatusOr<v1::Avatar> Read() const;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::vector<std::string> assignments_;
  std::vector<std::string> items_;
  std::optional<double> scale_;
};

}  // namespace sinew

#endif  // SINEW_APPS_CLI_STATE_FLAGS_H_
