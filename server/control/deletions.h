#ifndef SINEW_SERVER_CONTROL_DELETIONS_H_
#define SINEW_SERVER_CONTROL_DELETIONS_H_

#include <absl/status/status.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "server/access/caller.h"
#include "server/store/store.h"

namespace sinew::server {

// What was deleted lately, so that a client which was away does not bring it back. It holds only
// hashes, for a bounded time and number. Its methods block, and any number of workers may call
// them.
class Deletions {
 public:
  explicit Deletions(Store& store) : store_(store) {}
  absl::Status Load();

  // Stores `removal` in the same transaction. Fails only if that cannot be stored.
  absl::Status AddAvatar(const Caller& caller, const std::string& name, const std::string& uid,
                         const std::vector<StoreChange>& removal);
  bool HasAvatar(const std::string& name, const std::string& uid);

  // A temporary avatar that went for want of a publisher. This is not stored.
  void AddAbandoned(const std::string& owner, const std::string& name, const std::string& uid);
  bool HasAbandoned(const std::string& name, const std::string& uid);

  // A user's deletion holds for that user, and that of an administrator of every room for all.
  void AddRig(const Caller& caller, const std::string& name);
  bool HasRig(const Caller& caller, const std::string& name);

 private:
  struct Deletion {
    std::int64_t time_us = 0;  // Since 1970.
    std::string user_hash;
    bool is_stored = true;
  };

  absl::Status Add(const std::string& key, const std::string& user,
                   const std::vector<StoreChange>& removal);
  bool Has(const std::string& key);
  // With the lock. Drops what has expired, and enough for one more.
  void MakeSpace();

  Store& store_;
  std::mutex mutex_;
  std::map<std::string, Deletion> deletions_;
  std::vector<StoreChange> dropped_;  // Removals that the store has yet to make.
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_CONTROL_DELETIONS_H_
