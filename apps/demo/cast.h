#ifndef SINEW_APPS_DEMO_CAST_H_
#define SINEW_APPS_DEMO_CAST_H_

#include <cstdint>

#include "sinew/client.h"

namespace sinew {

// Registers the mannequin, and creates the demo's avatars. Says on standard output what it did.
absl::Status CreateCast(const Client& client);

// Every avatar's tracking, `seconds` into the demo, stamped with `time_ns`.
v1::PublishTrackingRequest CastTracking(double seconds, std::int64_t time_ns);

}  // namespace sinew

#endif  // SINEW_APPS_DEMO_CAST_H_
