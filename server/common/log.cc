#include "server/common/log.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/time/clock.h>

#include <atomic>
#include <cstdio>

#include "server/common/workers.h"

namespace sinew::server {
namespace {

constexpr std::size_t kMaxWaitingLines = 4096;
constexpr std::size_t kMaxLineBytes = 1000;

std::atomic<LogLevel> lowest_level = LogLevel::kInfo;
std::atomic<int> dropped_lines = 0;

void WriteLine(absl::Time time, LogLevel level, const std::string& text) {
  std::string line = absl::FormatTime("%Y-%m-%d %H:%M:%E3S ", time, absl::LocalTimeZone());
  if (level == LogLevel::kWarning) line += "warning: ";
  for (const char c : text) {
    line += absl::ascii_iscntrl(c) ? absl::StrFormat("\\x%02x", c) : std::string(1, c);
  }
  if (const int dropped = dropped_lines.exchange(0); dropped > 0) {
    line += absl::StrFormat(" (and %d lines that were dropped)", dropped);
  }
  std::fputs((line + "\n").c_str(), stderr);
}

}  // namespace

void SetLogLevel(LogLevel lowest) { lowest_level = lowest; }

void Log(LogLevel level, const std::string& text) {
  static Workers writer("sinew-log", 1);
  if (level < lowest_level) return;
  if (writer.backlog() >= kMaxWaitingLines) {
    ++dropped_lines;
    return;
  }
  writer.Post([time = absl::Now(), level, line = text.substr(0, kMaxLineBytes)] {
    WriteLine(time, level, line);
  });
}

}  // namespace sinew::server
