#ifndef SINEW_SOLVER_RIG_BONE_MAP_BONE_NAME_H_
#define SINEW_SOLVER_RIG_BONE_MAP_BONE_NAME_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/bone.h"

namespace sinew {

// A node's name without what differs from one exporter to the next.
struct ParsedName {
  std::vector<std::string> words;  // In lower case, without the side and without leading zeros.
  std::optional<Side> side;

  // The words run together: "mixamorig:LeftUpLeg" has the stem "upleg".
  std::string Stem() const;
  bool HasWord(std::string_view word) const;
};

ParsedName ParseBoneName(std::string_view name);

// As above, and also without words that nearly all of the names carry, or all those of the body,
// such as a character's name or the serial number that some exporters append.
std::vector<ParsedName> ParseBoneNames(const std::vector<std::string_view>& names);

// The other reading of a name such as "lhand" or "LEFTHAND", in which nothing sets the side apart.
std::optional<ParsedName> WithGluedSide(const ParsedName& name);

// A bone that takes part of its limb's roll.
bool IsTwistName(const ParsedName& name);
// A control, target or mechanism, which is no part of the body.
bool IsControlName(const ParsedName& name);
// A node that only marks the end of its parent.
bool IsTipName(const ParsedName& name);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_BONE_NAME_H_
