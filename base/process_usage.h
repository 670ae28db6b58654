#ifndef SINEW_BASE_PROCESS_USAGE_H_
#define SINEW_BASE_PROCESS_USAGE_H_

#include <sys/types.h>

#include <cstdint>

namespace sinew {

// Each is 0 for a process that is gone.
double CpuSeconds(pid_t process);
std::int64_t ResidentBytes(pid_t process);

}  // namespace sinew

#endif  // SINEW_BASE_PROCESS_USAGE_H_
