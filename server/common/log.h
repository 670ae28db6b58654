#ifndef SINEW_SERVER_COMMON_LOG_H_
#define SINEW_SERVER_COMMON_LOG_H_

#include <cstdint>
#include <string>

namespace sinew::server {

enum class LogLevel : std::uint8_t { kInfo, kWarning };

void SetLogLevel(LogLevel lowest);

// Writes one line to standard error, with control characters escaped. It never blocks: a thread of
// its own does the writing, and lines that come too fast are dropped and counted.
void Log(LogLevel level, const std::string& text);
inline void LogInfo(const std::string& text) { Log(LogLevel::kInfo, text); }
inline void LogWarning(const std::string& text) { Log(LogLevel::kWarning, text); }

// For what a stranger can cause at will. Few of these are written.
void LogRefusal(const std::string& text, LogLevel level = LogLevel::kInfo);

}  // namespace sinew::server

#endif  // SINEW_SERVER_COMMON_LOG_H_
