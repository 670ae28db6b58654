#ifndef SINEW_APPS_DEMO_CAST_H_
#define SINEW_APPS_DEMO_CAST_H_

#include <cstdint>
#include <map>
#include <string>

#include "apps/demo/tracking_loop.h"
#include "sinew/client.h"

namespace sinew {

// The demo's avatars, from the files that the build generates beside the programs.
class Cast {
 public:
  // Registers the mannequin, and creates the avatars. Says on standard output what it did.
  static absl::StatusOr<Cast> Create(const Client& client);

  // Every avatar's tracking, `seconds` into the demo, stamped with `time_ns`.
  v1::PublishTrackingRequest Tracking(double seconds, std::int64_t time_ns) const;

 private:
  std::map<std::string, TrackingLoop> motions_;  // By avatar.
};

}  // namespace sinew

#endif  // SINEW_APPS_DEMO_CAST_H_
