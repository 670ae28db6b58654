#include "apps/cli/item_words.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <cmath>
#include <filesystem>
#include <utility>
#include <vector>

#include "base/command_line/command_line.h"
#include "base/status_macros.h"
#include "formats/recording/recording.h"
#include "sinew/convert_equipment.h"

namespace sinew {
namespace {

using KeyAndValue = std::pair<std::string, std::string>;

KeyAndValue SplitAtEquals(const std::string& word) {
  return absl::StrSplit(word, absl::MaxSplits('=', 1));
}

absl::Status ReadItemOrShipped(const std::string& name, v1::Item& message) {
  std::string names;
  for (const Item& item : ShippedItems()) {
    names += (names.empty() ? "" : ", ") + item.name;
    if (item.name != name) continue;
    ToProto(item, message);
    return absl::OkStatus();
  }
  if (std::error_code ignored; std::filesystem::exists(name, ignored)) {
    return ReadJsonFile(name, message);
  }
  return absl::NotFoundError("'" + name + "' is neither a file nor one of " + names);
}

absl::Status ReadEquipOption(const std::string& word, v1::EquippedItem& equipped) {
  const auto [key, value] = SplitAtEquals(word);
  if (key == "grip") {
    equipped.set_grip(value);
  } else if (key == "second") {
    equipped.mutable_second_hand()->set_grip(value);
  } else if (word == "steer") {
    equipped.mutable_second_hand()->set_steers(true);
  } else if (key == "hold") {
    ASSIGN_OR_RETURN(const v1::HoldRule rule, ParseHoldRule(value));
    equipped.mutable_second_hand()->set_rule(rule);
  } else {
    return UsageError("--equip: '" + word + "' is none of grip=, second=, steer and hold=");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::HoldRule> ParseHoldRule(std::string_view word) {
  if (word == "always") return v1::HOLD_RULE_ALWAYS;
  if (word == "near") return v1::HOLD_RULE_NEAR;
  if (word == "squeeze") return v1::HOLD_RULE_SQUEEZE;
  return UsageError("'" + std::string(word) + "' is none of always, near and squeeze");
}

absl::StatusOr<Vec3> ParseVector(std::string_view flag, const std::string& text) {
  const std::vector<std::string> words = absl::StrSplit(text, ',');
  Vec3 vector(0);
  bool read = words.size() == 3;
  for (int axis = 0; read && axis < 3; ++axis) {
    read = absl::SimpleAtof(words[axis], &vector[axis]) && std::isfinite(vector[axis]);
  }
  if (!read) return UsageError(std::string(flag) + ": '" + text + "' is not three numbers X,Y,Z");
  return vector;
}

absl::Status EquipFromWords(const std::string& words, v1::Equipment& equipment) {
  const std::vector<std::string> parts = absl::StrSplit(words, ',');
  const auto [slot, item] = SplitAtEquals(parts[0]);
  if (item.empty()) return UsageError("--equip: '" + words + "' is not SLOT=ITEM");
  v1::EquipRequest request;
  v1::EquippedItem& equipped = *request.mutable_equipment();
  equipped.set_slot(slot);
  absl::Status status = ReadItemOrShipped(item, *equipped.mutable_item());
  for (std::size_t i = 1; i < parts.size(); ++i) status.Update(ReadEquipOption(parts[i], equipped));
  if (equipped.has_second_hand() && equipped.second_hand().grip().empty()) {
    status.Update(UsageError("--equip: steer and hold= need second=GRIP"));
  }
  return status.ok() ? Apply(request, equipment) : status;
}

}  // namespace sinew
