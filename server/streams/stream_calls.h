#ifndef SINEW_SERVER_STREAMS_STREAM_CALLS_H_
#define SINEW_SERVER_STREAMS_STREAM_CALLS_H_

#include <functional>
#include <memory>
#include <string>

#include "server/access/gate.h"
#include "server/streams/rooms.h"

namespace sinew::server {

// Told the name of a temporary avatar whose publisher has left. It must not block.
using Abandon = std::function<void(const std::string& avatar)>;

std::shared_ptr<CallHandler> HandlePublishTracking(VisitPtr visit, Rooms& rooms,
                                                   const Limits& limits, Abandon abandon);
std::shared_ptr<CallHandler> HandleSubscribePoses(VisitPtr visit, Rooms& rooms);
std::shared_ptr<CallHandler> HandleWatchPoses(VisitPtr visit, Rooms& rooms);

}  // namespace sinew::server

#endif  // SINEW_SERVER_STREAMS_STREAM_CALLS_H_
