#include "server/access/gate.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "base/files.h"
#include "base/status_macros.h"
#include "base/text.h"

namespace sinew::server {
namespace {

absl::Status ShuttingDown() { return absl::UnavailableError("the daemon is shutting down"); }

absl::StatusOr<std::set<std::string>> ReadDenyList(const std::string& path) {
  std::set<std::string> denied;
  if (path.empty()) return denied;
  ASSIGN_OR_RETURN(const std::string bytes, ReadSmallFile("deny list", path));
  const std::string text = DecodeText(bytes);
  if (text.find('\0') != std::string::npos) {
    return absl::InvalidArgumentError("the deny list " + path + " is not text");
  }
  for (absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    // What follows " #" is a comment, unless it is part of a name; both readings are denied.
    denied.emplace(line);
    const std::size_t comment = std::min(line.find(" #"), line.find("\t#"));
    denied.emplace(absl::StripAsciiWhitespace(line.substr(0, comment)));
  }
  return denied;
}

absl::StatusOr<TokenKey> ReadTokenKey(const std::string& path) {
  ASSIGN_OR_RETURN(TokenKey key, TokenKey::Read(path));
  if (key.algorithm != "HS256" && absl::StrContains(key.material, "PRIVATE KEY")) {
    return absl::InvalidArgumentError(path + " is a private key; give the daemon the public one");
  }
  return key;
}

}  // namespace

absl::StatusOr<Caller> Gate::Policy::Identify(const std::string& authorization) const {
  constexpr absl::string_view kScheme = "Bearer ";
  if (keys.empty()) return Caller::Unrestricted();
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) {
    return absl::UnauthenticatedError("this daemon asks for a bearer token");
  }
  ASSIGN_OR_RETURN(Claims claims, VerifyToken(authorization.substr(kScheme.size()), keys));
  if (denied.contains(claims.user) || denied.contains(claims.id)) {
    return absl::UnauthenticatedError("the token or its user is on the deny list");
  }
  return Caller(std::move(claims));
}

absl::Status Gate::Load() {
  const auto policy = std::make_shared<Policy>();
  for (const std::string& path : files_.keys) {
    ASSIGN_OR_RETURN(TokenKey key, ReadTokenKey(path));
    policy->keys.push_back(std::move(key));
  }
  ASSIGN_OR_RETURN(std::set<std::string> denied, ReadDenyList(files_.deny_list));
  policy->denied = std::move(denied);
  {
    const std::scoped_lock lock(mutex_);
    policy_ = policy;
  }
  for (const Entry& entry : CopyEntries()) {
    const absl::StatusOr<Caller> caller = policy->Identify(entry.authorization);
    if (!caller.ok()) entry.admission.call->Finish(caller.status());
  }
  return absl::OkStatus();
}

absl::StatusOr<AdmissionPtr> Gate::Admit(const std::shared_ptr<Call>& call,
                                         const std::string& authorization, const Rule& rule) {
  const std::shared_ptr<const Policy> policy = CurrentPolicy();
  ASSIGN_OR_RETURN(Caller caller, policy->Identify(authorization));
  if (std::ranges::none_of(rule.any_of, [&](Scope scope) { return caller.Has(scope); })) {
    return absl::PermissionDeniedError("the token lacks the scope '" +
                                       ScopeName(rule.any_of.front()) + "'");
  }
  std::unique_lock lock(mutex_);
  if (policy != policy_) {  // A reload came between, and has not seen this call.
    lock.unlock();
    return Admit(call, authorization, rule);
  }
  RETURN_IF_FAILED(CheckSpace(caller));
  ++calls_by_user_[caller.user()];
  const auto entry =
      entries_.insert(entries_.end(), {{call, std::move(caller)}, authorization, rule.is_endless});
  return AdmissionPtr(&entry->admission,
                      [this, entry](const Admission* /*admission*/) { Leave(entry); });
}

void Gate::EndExpiredCalls() {
  if (files_.keys.empty()) return;
  const std::time_t now_s = std::time(nullptr);
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    if (entry.admission.caller.claims().expiry_s <= now_s) {
      entry.admission.call->Finish(absl::UnauthenticatedError("the token has expired"));
    }
  }
}

void Gate::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const Entry& entry : entries_) {
    if (entry.is_endless) entry.admission.call->Finish(ShuttingDown());
  }
}

std::shared_ptr<const Gate::Policy> Gate::CurrentPolicy() {
  const std::scoped_lock lock(mutex_);
  return policy_;
}

std::vector<Gate::Entry> Gate::CopyEntries() {
  const std::scoped_lock lock(mutex_);
  return {entries_.begin(), entries_.end()};
}

absl::Status Gate::CheckSpace(const Caller& caller) const {
  if (closed_) return ShuttingDown();
  if (std::cmp_greater_equal(entries_.size(), limits_.streams)) {
    return PastLimit("open streams and calls", limits_.streams, "--max-streams");
  }
  const auto held = calls_by_user_.find(caller.user());
  if (caller.is_guest() && held != calls_by_user_.end() && held->second >= limits_.guest_streams) {
    return PastLimit("open streams and calls for a guest", limits_.guest_streams,
                     "--max-guest-streams");
  }
  return absl::OkStatus();
}

void Gate::Leave(std::list<Entry>::iterator entry) {
  const std::scoped_lock lock(mutex_);
  const auto held = calls_by_user_.find(entry->admission.caller.user());
  if (--held->second == 0) calls_by_user_.erase(held);
  entries_.erase(entry);
}

}  // namespace sinew::server
