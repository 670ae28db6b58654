#ifndef SINEW_SERVER_STREAMS_STREAM_CALLS_H_
#define SINEW_SERVER_STREAMS_STREAM_CALLS_H_

#include <functional>
#include <memory>
#include <string>

#include "server/access/gate.h"
#include "server/streams/rooms.h"

namespace sinew::server {

// Told the name of a temporary avatar whose time without a publisher is up. It must not block.
using Abandon = std::function<void(const std::string& avatar)>;

std::shared_ptr<CallHandler> HandlePublishTracking(AdmissionPtr admission, Rooms& rooms,
                                                   const Limits& limits, Abandon abandon);
std::shared_ptr<CallHandler> HandleSubscribePoses(AdmissionPtr admission, Rooms& rooms);
std::shared_ptr<CallHandler> HandleWatchPoses(AdmissionPtr admission, Rooms& rooms);

}  // namespace sinew::server

#endif  // SINEW_SERVER_STREAMS_STREAM_CALLS_H_
