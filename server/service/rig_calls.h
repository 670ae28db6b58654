#ifndef SINEW_SERVER_SERVICE_RIG_CALLS_H_
#define SINEW_SERVER_SERVICE_RIG_CALLS_H_

#include <memory>

#include "server/service/daemon.h"

namespace sinew::server {

std::shared_ptr<CallHandler> HandleRegisterRig(AdmissionPtr admission, Daemon& daemon);
std::shared_ptr<CallHandler> HandleDownloadRig(AdmissionPtr admission, Daemon& daemon);

}  // namespace sinew::server

#endif  // SINEW_SERVER_SERVICE_RIG_CALLS_H_
