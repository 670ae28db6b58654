#include "base/command_line/escaped_output.h"

#include <iostream>
#include <streambuf>

#include "base/text.h"

namespace sinew {
namespace {

// It holds no text, so threads may share it as they share the stream.
class EscapingBuffer final : public std::streambuf {
 public:
  explicit EscapingBuffer(std::ostream& stream) : stream_(stream), target_(stream.rdbuf(this)) {}
  ~EscapingBuffer() override { stream_.rdbuf(target_); }
  EscapingBuffer(const EscapingBuffer&) = delete;
  EscapingBuffer& operator=(const EscapingBuffer&) = delete;

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    const std::string escaped = EscapeControls(std::string_view(text, size), "\n\t");
    return target_->sputn(escaped.data(), std::ssize(escaped)) == std::ssize(escaped) ? size : 0;
  }

  int_type overflow(int_type letter) override {
    const char byte = traits_type::to_char_type(letter);
    return letter == traits_type::eof() || xsputn(&byte, 1) == 1 ? 0 : traits_type::eof();
  }

  int sync() override { return target_->pubsync(); }

 private:
  std::ostream& stream_;
  std::streambuf* target_;
};

}  // namespace

void EscapeStandardStreams() {
  static EscapingBuffer output(std::cout);
  static EscapingBuffer errors(std::cerr);
}

}  // namespace sinew
