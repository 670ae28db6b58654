#include "apps/cli/state_flags.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/util/field_mask_util.h>

#include "apps/cli/item_words.h"
#include "base/status_macros.h"
#include "formats/recording/json_writer.h"
#include "formats/recording/recording.h"

namespace sinew {
namespace {

using google::protobuf::util::FieldMaskUtil;

absl::Status ReadAssignment(const std::string& field, const std::string& value,
                            v1::Avatar& avatar) {
  const std::vector<std::string> path = absl::StrSplit(field, '.');
  const auto write = [&](JsonWriter& writer) {
    for (const std::string& name : path) {
      writer.StartObject();
      WriteString(name, writer);
    }
    if (value.empty()) {
      writer.Null();
    } else if (value == "true" || value == "false" || value.find_first_of("{[\"") == 0) {
      writer.RawValue(value.data(), value.size(), rapidjson::kObjectType);
    } else {
      WriteString(value, writer);
    }
    while (!writer.IsComplete()) writer.EndObject();
  };
  return FromJson(WriteJson(write), avatar);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> Assign(const std::vector<std::string>& assignments,
                                                v1::Avatar& avatar) {
  std::vector<std::string> fields;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) return UsageError("'" + assignment + "' is not FIELD=VALUE");
    const std::string& field = fields.emplace_back(assignment.substr(0, equals));
    if (!FieldMaskUtil::IsValidPath<v1::Avatar>(field)) {
      return UsageError("an avatar has no field '" + field + "'; see Avatar in avatar.proto");
    }
    v1::Avatar given;
    if (const absl::Status read = ReadAssignment(field, assignment.substr(equals + 1), given);
        !read.ok()) {
      return UsageError(absl::StrCat(assignment, ": ", read.message()));
    }
    google::protobuf::FieldMask mask;
    mask.add_paths(field);
    FieldMaskUtil::MergeOptions replacing;
    replacing.set_replace_message_fields(true);
    replacing.set_replace_repeated_fields(true);
    FieldMaskUtil::MergeMessageTo(given, mask, replacing, &avatar);
  }
  return fields;
}

void StateFlags::Declare(Flags& flags) {
  flags
      .Add("--state", &path_,
           "Settings, calibration and equipment, as `sinew avatar get` prints them")
      .ValueName("FILE");
  flags.Add("--set", &assignments_, "One field of that state, such as settings.seated=true")
      .ValueName("FIELD=VALUE");
  flags
      .Add("--equip", &items_,
           "A shipped item or a JSON file, such as right_hand=sword. Options follow commas: "
           "grip=NAME, second=GRIP, steer, hold=near or hold=squeeze")
      .ValueName("SLOT=ITEM");
  flags.Add("--scale", &scale_, "Fix the avatar at this many times its size, not the user's")
      .ValueName("S");
}

absl::StatusOr<v1::Avatar> StateFlags::Read() const {
  v1::Avatar avatar;
  if (!path_.empty()) {
    RETURN_IF_FAILED(ReadJsonFile(path_, avatar));
  }
  if (const auto assigned = Assign(assignments_, avatar); !assigned.ok()) return assigned.status();
  for (const std::string& item : items_) {
    RETURN_IF_FAILED(EquipFromWords(item, *avatar.mutable_equipment()));
  }
  if (scale_) avatar.mutable_settings()->set_scale(static_cast<float>(*scale_));
  return avatar;
}

}  // namespace sinew
