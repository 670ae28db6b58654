#include "formats/import/child.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "base/child_program.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "formats/import/common/content.h"
#include "formats/import/common/wire.h"

namespace sinew::import {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

// The shared library that holds this code, or else the program. Empty if neither can be told.
std::filesystem::path OwnModule() {
  static const char kInThisModule = 0;
  Dl_info ignored{};
  link_map* module = nullptr;
  dladdr1(&kInThisModule, &ignored, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  std::error_code error;
  if (module != nullptr && module->l_name[0] != '\0') {
    return std::filesystem::weakly_canonical(module->l_name, error);
  }
  return OwnProgram();
}

// The caller's environment may hold secrets, so the child gets only what loading it needs.
std::vector<std::string> ChildEnvironment() {
  const char* folders = std::getenv("LD_LIBRARY_PATH");
  if (folders == nullptr) return {};
  return {absl::StrCat("LD_LIBRARY_PATH=", folders)};
}

absl::StatusOr<std::unique_ptr<ChildProgram>> SpawnOnSocket(const std::filesystem::path& program,
                                                            int socket) {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere < 0) return absl::ErrnoToStatus(errno, "cannot open /dev/null");
  const absl::Cleanup close_nowhere = [nowhere] { close(nowhere); };
  return ChildProgram::Spawn({program}, {.environment = ChildEnvironment(),
                                         .streams = {socket, socket, nowhere},
                                         .close_other_files = true,
                                         .stop_signal = SIGKILL});
}

bool AwaitSocket(int socket, decltype(pollfd::events) events, Deadline deadline) {
  while (true) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
    if (left <= 0) return false;
    pollfd watched{.fd = socket, .events = events};
    if (poll(&watched, 1, static_cast<int>(std::min<std::int64_t>(left, 60'000))) > 0) return true;
  }
}

// Stops early if the child has gone; how it ended then tells why.
void SendToChild(int socket, std::string_view bytes, Deadline deadline) {
  while (!bytes.empty() && AwaitSocket(socket, POLLOUT, deadline)) {
    const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count < 0 && errno != EINTR && errno != EAGAIN) return;
    if (count > 0) bytes.remove_prefix(count);
  }
}

absl::StatusOr<std::string> ExchangeWithChild(int socket, std::string_view bytes,
                                              const ImportLimits& limits) {
  const Deadline deadline = Deadline::clock::now() + limits.max_time;
  const ImportRequest request{.limits = limits, .byte_count = bytes.size()};
  SendToChild(socket, {reinterpret_cast<const char*>(&request), sizeof(request)}, deadline);
  SendToChild(socket, bytes, deadline);

  const std::size_t max_reply = (limits.max_vertices * 128) + 65536 +
                                (limits.max_nodes * (limits.max_name_bytes + sizeof(Node)));
  std::string reply;
  std::array<char, 65536> block{};
  while (AwaitSocket(socket, POLLIN, deadline)) {
    const ssize_t count = recv(socket, block.data(), block.size(), MSG_DONTWAIT);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0) return reply;
    reply.append(block.data(), count);
    if (reply.size() > max_reply) return PastLimit("bytes once read", max_reply);
  }
  return PastLimit("milliseconds to read it", limits.max_time.count());
}

absl::Status ExplainExit(ChildProgram::Ending ending, const ImportLimits& limits) {
  if (ending.signal != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("the model is damaged: its reader crashed with signal ", ending.signal));
  }
  switch (ending.exit_status) {
    case 0:
      return absl::OkStatus();
    case kExitOutOfMemory:
      return PastLimit("bytes of memory to read it", limits.max_memory_bytes);
    case kExitWrongCaller:
      return absl::FailedPreconditionError("sinew-import is from another version of Sinew");
    default:
      return absl::InternalError(
          absl::StrCat("sinew-import failed with exit code ", ending.exit_status));
  }
}

}  // namespace

absl::StatusOr<std::filesystem::path> FindReaderProgram() {
  const std::filesystem::path folder = OwnModule().parent_path();
  if (folder.empty())
    return absl::FailedPreconditionError("cannot find sinew-import without /proc");
  for (const char* place :
       {".", "../libexec/sinew", "../../libexec/sinew", "../bin", "../../bin"}) {
    std::filesystem::path program = (folder / place / "sinew-import").lexically_normal();
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return absl::FailedPreconditionError(
      absl::StrCat("sinew-import, which reads models, is neither in ", folder.string(),
                   " nor in ../libexec/sinew"));
}

absl::StatusOr<Model> ImportInChild(const std::filesystem::path& program, std::string_view bytes,
                                    const ImportLimits& limits) {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot start " + program.string());
  }
  const absl::Cleanup close_ours = [&] { close(sockets[0]); };
  const auto child = SpawnOnSocket(program, sockets[1]);
  close(sockets[1]);
  RETURN_IF_FAILED(child);

  const absl::StatusOr<std::string> reply = ExchangeWithChild(sockets[0], bytes, limits);
  // The socket closes as the child exits, and by then the signal no longer changes its status.
  const ChildProgram::Ending ending = (*child)->Stop();
  RETURN_IF_FAILED(reply);
  RETURN_IF_FAILED(ExplainExit(ending, limits));
  return DecodeReply(*reply, limits);
}

}  // namespace sinew::import
