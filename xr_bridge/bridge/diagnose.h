#ifndef SINEW_XR_BRIDGE_BRIDGE_DIAGNOSE_H_
#define SINEW_XR_BRIDGE_BRIDGE_DIAGNOSE_H_

#include <absl/status/status.h>

#include <ostream>

#include "sinew/client.h"
#include "xr_bridge/bridge/headless_session.h"

namespace sinew::xr {

// Reports the daemon, the runtime, its extensions, the active profiles and what is tracked, with
// what to do about each thing that is missing. An error if the runtime gives no samples.
absl::Status Diagnose(const SamplerOptions& options, const Pace& pace, const Client& client,
                      std::ostream& out);

}  // namespace sinew::xr

#endif  // SINEW_XR_BRIDGE_BRIDGE_DIAGNOSE_H_
