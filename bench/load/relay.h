#ifndef SINEW_BENCH_LOAD_RELAY_H_
#define SINEW_BENCH_LOAD_RELAY_H_

#include <absl/status/status.h>

#include <string>

namespace sinew::load {

// The least that a gRPC server can do, as a yardstick: it parses each frame, and passes its time on
// in a fixed pose of the daemon's size. One completion queue, merged delivery and credits, with no
// solving, rooms or checks. Serves until SIGTERM.
absl::Status RunRelay(const std::string& address);

}  // namespace sinew::load

#endif  // SINEW_BENCH_LOAD_RELAY_H_
