#ifndef SINEW_BASE_TOKEN_TOKEN_H_
#define SINEW_BASE_TOKEN_TOKEN_H_

// Bearer tokens: JWTs with the claims sub, exp, rooms (a list), scope (words) and, optionally, jti.

#include <absl/status/statusor.h>

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

enum class Scope : std::uint8_t { kSubscribe, kPublish, kDownload, kAdminister };

// "subscribe", "publish", "download" and "administer".
std::string ScopeName(Scope scope);
std::optional<Scope> ScopeFromName(std::string_view name);

inline constexpr char kEveryRoom[] = "*";

struct Claims {
  std::string user;
  std::vector<std::string> rooms;  // Room ids, or kEveryRoom.
  std::set<Scope> scopes;
  std::int64_t expiry_s = 0;  // Unix time.
  std::string id;             // Lets a deny list name this token alone.
};

// A secret of at least 32 bytes (HS256), or an RSA (RS256) or P-256 (ES256) key in PEM: private
// to sign, public to verify.
struct TokenKey {
  // White space round a secret is no part of it. A key in any other form is refused.
  static absl::StatusOr<TokenKey> Read(const std::string& path);

  std::string algorithm;
  std::string material;
};

absl::StatusOr<std::string> SignToken(const Claims& claims, const TokenKey& key);

// UNAUTHENTICATED unless one of the keys signed it, it is in date, and its `aud`, if it has one,
// names `audience`. No error quotes the token.
absl::StatusOr<Claims> VerifyToken(const std::string& token, std::span<const TokenKey> keys,
                                   const std::string& audience);

}  // namespace sinew

#endif  // SINEW_BASE_TOKEN_TOKEN_H_
