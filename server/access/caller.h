#ifndef SINEW_SERVER_ACCESS_CALLER_H_
#define SINEW_SERVER_ACCESS_CALLER_H_

#include <absl/status/status.h>

#include <string>
#include <utility>

#include "base/token/token.h"

namespace sinew::server {

// Who makes a call, and what they may do. The administer scope includes the others.
class Caller {
 public:
  explicit Caller(Claims claims) : claims_(std::move(claims)) {}
  // Everyone, on a daemon without authentication.
  static Caller Unrestricted();

  const std::string& user() const { return claims_.user; }
  const Claims& claims() const { return claims_; }
  bool is_guest() const { return !claims_.scopes.contains(Scope::kAdminister); }
  bool Has(Scope scope) const { return !is_guest() || claims_.scopes.contains(scope); }
  bool MayEnter(const std::string& room) const;
  // Rigs and items belong to no room, so only an administrator of every room rules them.
  bool RulesEveryRoom() const { return !is_guest() && MayEnter(kEveryRoom); }

  absl::Status CheckRoom(const std::string& room) const;
  absl::Status CheckOwner(const std::string& avatar, const std::string& owner) const;

 private:
  Claims claims_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_ACCESS_CALLER_H_
