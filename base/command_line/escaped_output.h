#ifndef SINEW_BASE_COMMAND_LINE_ESCAPED_OUTPUT_H_
#define SINEW_BASE_COMMAND_LINE_ESCAPED_OUTPUT_H_

namespace sinew {

// From now on std::cout and std::cerr escape every control character but newline and tab, so no
// name from a model or another user steers a terminal. A program's own terminal codes go through
// stdout and stderr, which keep their order with these.
void EscapeStandardStreams();

}  // namespace sinew

#endif  // SINEW_BASE_COMMAND_LINE_ESCAPED_OUTPUT_H_
