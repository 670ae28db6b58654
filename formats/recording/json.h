#ifndef SINEW_FORMATS_RECORDING_JSON_H_
#define SINEW_FORMATS_RECORDING_JSON_H_

// Protobuf's JSON mapping for the API's messages. Protobuf's own converter takes many times as long
// as solving a frame, and refuses the bare NaN that most languages write for a lost pose.

#include <absl/status/status.h>

#include <set>
#include <string>

namespace google::protobuf {
class Message;
}

namespace sinew {

// On one line, with snake_case names and without zero values. Floats read back exactly.
std::string ToJson(const google::protobuf::Message& message);

// Indented, for people.
std::string ToPrettyJson(const google::protobuf::Message& message);

// Overwrites `message`. Names may be snake_case or camelCase, and enum values may drop their prefix
// and case. An unknown field is an error, unless there is a set to note it in. Text that is not
// JSON gives DATA_LOSS, and a wrong value INVALID_ARGUMENT with the field's path.
absl::Status FromJson(std::string text, google::protobuf::Message& message,
                      std::set<std::string>* unknown_fields = nullptr);

}  // namespace sinew

#endif  // SINEW_FORMATS_RECORDING_JSON_H_
