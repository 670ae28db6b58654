#ifndef SINEW_SERVER_ACCESS_GATE_H_
#define SINEW_SERVER_ACCESS_GATE_H_

#include <absl/status/statusor.h>

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/access/caller.h"
#include "server/access/policy.h"
#include "server/common/limits.h"
#include "server/transport/call.h"

namespace sinew::server {

// A call that was let in. It counts against the limits for as long as anything holds it.
struct Admission {
  std::shared_ptr<Call> call;
  Caller caller;
};
using AdmissionPtr = std::shared_ptr<const Admission>;

// What the gate asks of one method's callers.
struct Rule {
  std::vector<Scope> any_of;
  bool is_endless = false;  // Only the caller would end it, so a shutdown does not wait for it.
};

// Lets calls in, and ends those whose right to be in has gone. Any thread may use it.
class Gate {
 public:
  Gate(AccessOptions options, const Limits& limits)
      : options_(std::move(options)), limits_(limits) {}

  // Reads the policy, and ends the calls that it no longer admits. A failure changes nothing.
  absl::Status Load();

  absl::StatusOr<AdmissionPtr> Admit(const std::shared_ptr<Call>& call,
                                     const std::string& authorization, const Rule& rule);
  void EndExpiredCalls();
  // Ends the endless calls, and admits nobody more.
  void Close();

 private:
  struct Entry {
    Admission admission;
    Credentials credentials;
    bool is_endless = false;
  };

  std::shared_ptr<const Policy> CurrentPolicy();
  std::vector<Entry> CopyEntries();
  absl::Status CheckSpace(const Caller& caller) const;  // With the lock held.
  void Leave(std::list<Entry>::iterator entry);

  const AccessOptions options_;
  const Limits limits_;
  std::mutex mutex_;
  std::shared_ptr<const Policy> policy_;
  std::list<Entry> entries_;
  std::map<std::string, int> calls_by_user_;
  bool closed_ = false;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_ACCESS_GATE_H_
