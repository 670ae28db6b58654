#ifndef SINEW_APPS_RIG_FLAGS_RIG_FLAGS_H_
#define SINEW_APPS_RIG_FLAGS_RIG_FLAGS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/command_line/command_line.h"
#include "sinew/model.h"
#include "sinew/rig.h"

namespace sinew {

namespace v1 {
class RigOverrides;
}

struct LoadedRig {
  Model model;
  std::shared_ptr<const Rig> rig;
};

// The flags by which every verb that takes a model corrects how it is measured.
class RigFlags {
 public:
  void Declare(Flags& flags);

  // Reads the files that the flags name. A later file wins over an earlier one, and a flag over
  // both.
  absl::StatusOr<v1::RigOverrides> Overrides() const;

  // Imports and measures a model file. Errors name the path.
  absl::StatusOr<LoadedRig> Load(const std::string& path) const;

 private:
  std::vector<std::string> bones_;
  std::vector<std::string> files_;
  std::optional<double> min_limb_length_;
  bool no_structure_ = false;
};

}  // namespace sinew

#endif  // SINEW_APPS_RIG_FLAGS_RIG_FLAGS_H_
