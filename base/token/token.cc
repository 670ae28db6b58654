#include "base/token/token.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

#include <array>
#include <chrono>
#include <cmath>
#include <jwt/jwt.hpp>
#include <memory>

#include "base/files.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/token/key_forms.h"

namespace sinew {
namespace {

constexpr std::array kScopeNames = {"subscribe", "publish", "download", "administer"};
constexpr std::size_t kMinSecretBytes = 32;
// A fresh token must pass though its maker's clock is ahead. An expiry gets no such allowance.
constexpr double kClockSkewSeconds = 60;

absl::StatusOr<std::string> AlgorithmOfPem(const std::string& path, const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), &BIO_free);
  std::string no_passphrase;
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      pem.find("PRIVATE KEY") == std::string::npos
          ? PEM_read_bio_PUBKEY(source.get(), nullptr, nullptr, nullptr)
          : PEM_read_bio_PrivateKey(source.get(), nullptr, nullptr, no_passphrase.data()),
      &EVP_PKEY_free);
  ERR_clear_error();
  const int kind = key ? EVP_PKEY_base_id(key.get()) : EVP_PKEY_NONE;
  if (kind == EVP_PKEY_RSA && EVP_PKEY_bits(key.get()) >= 2048) return "RS256";
  if (kind == EVP_PKEY_EC && EVP_PKEY_bits(key.get()) == 256) return "ES256";
  return absl::InvalidArgumentError(
      path + ": a PEM key must be RSA of 2048 bits or more, or P-256, and have no passphrase");
}

// Only the key's own algorithm is tried, so nothing of a token is parsed before it is trusted.
bool IsSignedBy(const TokenKey& key, const std::string& content, const std::string& signature) {
  std::string given;
  if (!absl::WebSafeBase64Unescape(signature, &given) || given.size() < SHA256_DIGEST_LENGTH) {
    return false;
  }
  if (key.algorithm == "HS256") {
    // The library's own comparison stops at the first difference, which a clock can see.
    const std::string expected = jwt::HMACSign<jwt::algo::HS256>::sign(key.material, content).first;
    return given.size() == expected.size() &&
           CRYPTO_memcmp(given.data(), expected.data(), given.size()) == 0;
  }
  const auto verify = key.algorithm == "RS256" ? &jwt::PEMSign<jwt::algo::RS256>::verify
                                               : &jwt::PEMSign<jwt::algo::ES256>::verify;
  const auto [matches, error] = verify(key.material, content, absl::WebSafeBase64Escape(given));
  ERR_clear_error();  // TLS on this thread would take these errors for its own.
  return matches && !error;
}

absl::Status CheckHeader(const std::string& json) {
  const nlohmann::json header = nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false);
  if (!header.is_object()) return absl::UnauthenticatedError("the token is not a JWT");
  if (!header.contains("crit")) return absl::OkStatus();
  return absl::UnauthenticatedError("the token's crit demands an extension that is unknown here");
}

bool IsFor(const nlohmann::json& payload, const std::string& audience) {
  const auto named = payload.find("aud");
  // A lone string iterates as a list of one.
  return named == payload.end() ||
         std::find(named->begin(), named->end(), audience) != named->end();
}

absl::StatusOr<Claims> ReadClaims(const std::string& json, const std::string& audience) try {
  const nlohmann::json payload = nlohmann::json::parse(json);
  const double expiry_s = std::clamp(payload.at("exp").get<double>(), 0.0, 1e15);
  Claims claims{.user = payload.at("sub").get<std::string>(),
                .rooms = payload.value("rooms", std::vector<std::string>()),
                .expiry_s = static_cast<std::int64_t>(std::ceil(expiry_s)),
                .id = payload.value("jti", "")};
  const std::vector<std::string> words = absl::StrSplit(payload.value("scope", ""), ' ');
  for (const std::string& word : words) {
    if (const std::optional<Scope> scope = ScopeFromName(word)) claims.scopes.insert(*scope);
  }
  const double now_s =
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  if (claims.user.empty()) return absl::UnauthenticatedError("the token names no user");
  if (!IsFor(payload, audience)) {
    return absl::UnauthenticatedError("the token's aud does not name '" + audience +
                                      "' (sinewd --token-audience)");
  }
  if (expiry_s <= now_s) return absl::UnauthenticatedError("the token has expired");
  if (payload.value("nbf", 0.0) > now_s + kClockSkewSeconds) {
    return absl::UnauthenticatedError("the token is not valid yet");
  }
  return claims;
} catch (const nlohmann::json::exception&) {
  return absl::UnauthenticatedError(
      "a token needs the claims sub (text), exp (a number), rooms (a list) and scope (text)");
}

}  // namespace

std::string ScopeName(Scope scope) { return kScopeNames[static_cast<std::size_t>(scope)]; }

std::optional<Scope> ScopeFromName(std::string_view name) {
  for (std::size_t i = 0; i < kScopeNames.size(); ++i) {
    if (name == kScopeNames[i]) return static_cast<Scope>(i);
  }
  return std::nullopt;
}

absl::StatusOr<TokenKey> TokenKey::Read(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadSmallFile("token key", path));
  std::string material = DecodeText(bytes);
  const bool is_pem = material.find("-----BEGIN") != std::string::npos;
  if (!is_pem && IsWideText(bytes)) material = bytes;  // A secret need not be text.
  absl::StripAsciiWhitespace(&material);
  if (is_pem) {
    ASSIGN_OR_RETURN(const std::string algorithm, AlgorithmOfPem(path, material));
    return TokenKey{algorithm, material};
  }
  if (const std::optional<std::string> form = FindForeignKeyForm(bytes)) {
    return absl::InvalidArgumentError(
        path + " holds a key as " + *form +
        ", which is no secret; give it as PEM, which starts with -----BEGIN");
  }
  if (material.size() < kMinSecretBytes) {
    return absl::InvalidArgumentError(
        path + ": a secret needs at least 32 bytes; `openssl rand -hex 32` makes one");
  }
  return TokenKey{"HS256", material};
}

absl::StatusOr<std::string> SignToken(const Claims& claims, const TokenKey& key) try {
  std::vector<std::string> scopes;
  scopes.reserve(claims.scopes.size());
  for (const Scope scope : claims.scopes) scopes.push_back(ScopeName(scope));
  jwt::jwt_object object{jwt::params::algorithm(key.algorithm), jwt::params::secret(key.material)};
  object.add_claim("sub", claims.user);
  object.add_claim("exp", claims.expiry_s);
  object.add_claim("rooms", nlohmann::json(claims.rooms));
  object.add_claim("scope", absl::StrJoin(scopes, " "));
  if (!claims.id.empty()) object.add_claim("jti", claims.id);
  return object.signature();
} catch (const std::exception& error) {
  return absl::InvalidArgumentError(
      std::string("cannot sign; it takes a secret or a private key, and names in UTF-8: ") +
      error.what());
}

absl::StatusOr<Claims> VerifyToken(const std::string& token, std::span<const TokenKey> keys,
                                   const std::string& audience) {
  const std::vector<std::string> parts = absl::StrSplit(token, '.');
  std::string header;
  std::string payload;
  if (parts.size() != 3 || !absl::WebSafeBase64Unescape(parts[0], &header) ||
      !absl::WebSafeBase64Unescape(parts[1], &payload)) {
    return absl::UnauthenticatedError("the token is not a JWT");
  }
  for (const TokenKey& key : keys) {
    if (!IsSignedBy(key, parts[0] + "." + parts[1], parts[2])) continue;
    RETURN_IF_FAILED(CheckHeader(header));
    return ReadClaims(payload, audience);
  }
  return absl::UnauthenticatedError("the token is not signed by a key that this daemon trusts");
}

}  // namespace sinew
