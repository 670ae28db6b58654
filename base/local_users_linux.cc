#include <absl/cleanup/cleanup.h>
#include <absl/strings/numbers.h>
#include <arpa/inet.h>
#include <grp.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/local_users.h"

namespace sinew {
namespace {

template <typename Body>
struct NetlinkMessage {
  nlmsghdr header;
  Body body;
};

constexpr std::size_t kAccountRecordBytes = 1 << 20;  // Room for a group of 50,000 members.

}  // namespace

std::optional<uid_t> FindTcpUser(const Endpoint& from, const Endpoint& to) {
  NetlinkMessage<inet_diag_req_v2> question{};
  question.header = {.nlmsg_len = sizeof(question),
                     .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                     .nlmsg_flags = NLM_F_REQUEST};
  const int family = from.ip.find(':') == std::string::npos ? AF_INET : AF_INET6;
  question.body.sdiag_family = family;
  question.body.sdiag_protocol = IPPROTO_TCP;
  inet_diag_sockid& id = question.body.id;
  id.idiag_sport = htons(from.port);
  id.idiag_dport = htons(to.port);
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;
  if (inet_pton(family, from.ip.c_str(), id.idiag_src) != 1 ||
      inet_pton(family, to.ip.c_str(), id.idiag_dst) != 1) {
    return std::nullopt;
  }

  const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (kernel < 0) return std::nullopt;
  const absl::Cleanup close_kernel = [kernel] { close(kernel); };
  NetlinkMessage<inet_diag_msg> answer{};
  const bool found = send(kernel, &question, sizeof(question), 0) == sizeof(question) &&
                     recv(kernel, &answer, sizeof(answer), MSG_DONTWAIT) == sizeof(answer) &&
                     answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  // The kernel falls back on a listener of that port, and calls root the owner of a closed socket.
  if (!found || answer.body.idiag_state != TCP_ESTABLISHED || answer.body.idiag_inode == 0) {
    return std::nullopt;
  }
  return answer.body.idiag_uid;
}

std::optional<uid_t> FindUser(const std::string& user) {
  std::vector<char> storage(kAccountRecordBytes);
  passwd record{};
  passwd* found = nullptr;
  getpwnam_r(user.c_str(), &record, storage.data(), storage.size(), &found);
  if (found != nullptr) return found->pw_uid;
  uid_t number = 0;
  return absl::SimpleAtoi(user, &number) ? std::optional(number) : std::nullopt;
}

std::vector<uid_t> FindGroupMembers(const std::string& group) {
  std::vector<char> storage(kAccountRecordBytes);
  struct group record {};
  struct group* found = nullptr;
  getgrnam_r(group.c_str(), &record, storage.data(), storage.size(), &found);
  std::vector<uid_t> members;
  if (found == nullptr) return members;
  for (char** name = found->gr_mem; *name != nullptr; ++name) {
    if (const std::optional<uid_t> member = FindUser(*name)) members.push_back(*member);
  }
  // A group does not list those whose primary group it is.
  setpwent();
  while (const passwd* user = getpwent()) {
    if (user->pw_gid == found->gr_gid) members.push_back(user->pw_uid);
  }
  endpwent();
  return members;
}

}  // namespace sinew
