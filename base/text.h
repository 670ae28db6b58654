#ifndef SINEW_BASE_TEXT_H_
#define SINEW_BASE_TEXT_H_

#include <string>
#include <string_view>

namespace sinew {

// Text as UTF-8, without its byte order mark. UTF-16 and UTF-32 are converted, with U+FFFD for a
// damaged character. All other bytes are kept, line ends too.
std::string DecodeText(std::string_view bytes);

// Whether DecodeText would convert the text that starts so. Four bytes are enough to tell.
bool IsWideText(std::string_view start);

// For a name that must go into a message: valid UTF-8 as it is, and anything else as Latin-1.
std::string ToValidUtf8(std::string_view name);

// Text that cannot steer a terminal or reorder a line: control characters, direction marks and
// bytes that are not UTF-8 become \xNN or \uNNNN, except those in `kept`. JSON keeps its meaning.
std::string EscapeControls(std::string_view text, std::string_view kept = "");

}  // namespace sinew

#endif  // SINEW_BASE_TEXT_H_
