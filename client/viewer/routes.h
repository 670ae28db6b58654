#ifndef SINEW_CLIENT_VIEWER_ROUTES_H_
#define SINEW_CLIENT_VIEWER_ROUTES_H_

#include <vector>

#include "client/viewer/http_server.h"
#include "client/viewer/pose_board.h"
#include "client/viewer/puppets.h"

namespace sinew::viewer {

// The page's own files; none in a build without npm.
std::vector<Route> PageRoutes();

// What the page calls. Bodies are the API's messages as JSON. The arguments outlive the routes.
std::vector<Route> CallRoutes(const Client& client, PoseBoard& board, Puppets& puppets);

}  // namespace sinew::viewer

#endif  // SINEW_CLIENT_VIEWER_ROUTES_H_
