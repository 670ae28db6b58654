#ifndef SINEW_SERVER_ACCESS_PUBLIC_CALLS_H_
#define SINEW_SERVER_ACCESS_PUBLIC_CALLS_H_

#include <vector>

#include "server/transport/transport.h"

namespace sinew::server {

// Bounds the open calls of methods that ask for no token. Past the limit an old call ends, never
// the new one: otherwise a stranger who held every place would fail a proxy's health check.
std::vector<Method> BoundPublicCalls(std::vector<Method> methods);

}  // namespace sinew::server

#endif  // SINEW_SERVER_ACCESS_PUBLIC_CALLS_H_
