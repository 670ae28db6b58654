// The line reader, and the JSON of recordings and state files.

#include <sys/mman.h>
#include <unistd.h>

#include "base/line_reader.h"
#include "formats/recording/json.h"
#include "sinew/v1/avatar.pb.h"
#include "sinew/v1/pose.pb.h"
#include "tests/fuzz/fuzzer.h"

namespace sinew::fuzz {
namespace {

template <typename Message>
void ReadAs(const std::string& line) {
  Message message;
  std::set<std::string> unknown_fields;
  if (!FromJson(line, message, &unknown_fields).ok()) return;
  const std::string written = ToJson(message);
  Require(FromJson(written, message).ok() && ToJson(message) == written,
          "JSON reads back the same");
}

}  // namespace

void TryInput(std::string_view bytes) {
  const int file = memfd_create("recording", MFD_CLOEXEC);
  Require(write(file, bytes.data(), bytes.size()) == std::ssize(bytes), "the input is written");
  const auto lines = LineReader::Open("/proc/self/fd/" + std::to_string(file));
  for (std::string line; lines.ok() && (*lines)->Next(line).value_or(false);) {
    ReadAs<v1::TrackingFrame>(line);
    ReadAs<v1::PoseUpdate>(line);
    ReadAs<v1::Avatar>(line);
  }
  close(file);
}

}  // namespace sinew::fuzz
