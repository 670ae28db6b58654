// The child process behind ImportModel: a request on standard input, a reply on standard output.

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include "formats/import/common/wire.h"
#include "formats/import/readers/confine.h"
#include "formats/import/readers/readers.h"

namespace sinew::import {
namespace {

constexpr const char* kUsage =
    "sinew-import reads one model in a sandbox for sinewd and sinew, which start it themselves.\n"
    "Example: sinew inspect avatar.vrm\n";

bool ReadExactly(std::span<char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

bool WriteExactly(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

int ServeRequest() {
  ImportRequest request;
  if (!ReadExactly({reinterpret_cast<char*>(&request), sizeof(request)}) ||
      request.greeting != kWireGreeting) {
    return kExitWrongCaller;
  }
  const bool filtered = ConfineProcess(request.limits);
  try {
    std::string bytes(request.byte_count, '\0');
    if (!ReadExactly(bytes)) return kExitWrongCaller;
    absl::StatusOr<Model> model = ParseModel(bytes, request.limits);
    if (model.ok() && !filtered) {
      model->warnings.emplace_back("the model was read without a seccomp filter: none is allowed");
    }
    return WriteExactly(EncodeReply(model)) ? 0 : 1;
  } catch (const std::bad_alloc&) {
    return kExitOutOfMemory;
  }
}

}  // namespace
}  // namespace sinew::import

int main(int argc, char** argv) {
  const std::string_view option = argc > 1 ? argv[1] : "";
  if (option == "--version") return std::puts("sinew-import " SINEW_VERSION) < 0 ? 1 : 0;
  if (option == "--help") return std::fputs(sinew::import::kUsage, stdout) < 0 ? 1 : 0;
  if (argc > 1 || isatty(STDIN_FILENO) != 0) {
    return std::fputs(sinew::import::kUsage, stderr) < 0 ? 1 : sinew::import::kExitWrongCaller;
  }
  // Exit handlers, a sanitizer's among them, need more than the sandbox allows.
  _exit(sinew::import::ServeRequest());
}
