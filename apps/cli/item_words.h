#ifndef SINEW_APPS_CLI_ITEM_WORDS_H_
#define SINEW_APPS_CLI_ITEM_WORDS_H_

// Items and places as a person types them.

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "sinew/geometry.h"
#include "sinew/v1/equipment.pb.h"

namespace sinew {

// "always", "near" or "squeeze".
absl::StatusOr<v1::HoldRule> ParseHoldRule(std::string_view word);

// Such as "0,1.2,-0.05". `flag` is for the error.
absl::StatusOr<Vec3> ParseVector(std::string_view flag, const std::string& text);

// Carries out words such as "right_hand=rifle,second=fore,steer" with no daemon. The item is a
// shipped one or a JSON file.
absl::Status EquipFromWords(const std::string& words, v1::Equipment& equipment);

}  // namespace sinew

#endif  // SINEW_APPS_CLI_ITEM_WORDS_H_
