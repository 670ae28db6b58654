#ifndef SINEW_BASE_LOCAL_USERS_H_
#define SINEW_BASE_LOCAL_USERS_H_

// The users of this machine, and which of them is behind a connection.

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace sinew {

struct Endpoint {
  std::string ip;  // Numeric, without brackets.
  int port = 0;
};

// Who owns the open TCP socket at `from` that is connected to `to`. Nothing if this machine has no
// such socket, or does not tell. It does not block.
std::optional<uid_t> FindTcpUser(const Endpoint& from, const Endpoint& to);

// These two may wait for a directory service. A user is a name or a number.
std::optional<uid_t> FindUser(const std::string& user);
std::vector<uid_t> FindGroupMembers(const std::string& group);

}  // namespace sinew

#endif  // SINEW_BASE_LOCAL_USERS_H_
