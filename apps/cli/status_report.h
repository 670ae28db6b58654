#ifndef SINEW_APPS_CLI_STATUS_REPORT_H_
#define SINEW_APPS_CLI_STATUS_REPORT_H_

#include <string>

#include "sinew/v1/status.pb.h"

namespace sinew {

// A daemon's state for people. Rates and means are of the time since `earlier`.
std::string DescribeStatus(const v1::DaemonStatus& status, const v1::DaemonStatus& earlier);

}  // namespace sinew

#endif  // SINEW_APPS_CLI_STATUS_REPORT_H_
