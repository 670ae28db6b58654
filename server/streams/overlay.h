#ifndef SINEW_SERVER_STREAMS_OVERLAY_H_
#define SINEW_SERVER_STREAMS_OVERLAY_H_

#include "sinew/v1/stream.pb.h"

namespace sinew::server {

void LayOver(const v1::Overlay& overlay, v1::Avatar& avatar);

// Whether it leaves every valid state valid.
bool IsValid(const v1::Overlay& overlay);

}  // namespace sinew::server

#endif  // SINEW_SERVER_STREAMS_OVERLAY_H_
