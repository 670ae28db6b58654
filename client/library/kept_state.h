#ifndef SINEW_CLIENT_LIBRARY_KEPT_STATE_H_
#define SINEW_CLIENT_LIBRARY_KEPT_STATE_H_

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "sinew/v1/avatar.pb.h"
#include "sinew/v1/rig.pb.h"

namespace sinew {

// All that it takes to register a rig again.
struct RigSource {
  std::string display_name;
  v1::RigOverrides overrides;
  v1::DownloadRigResponse content;
  v1::RigSharing sharing;  // So that a rig is no more open on the next daemon than on this one.
};

// A client's copy of its avatars and their rigs, by full name. Any thread may use it.
class KeptState {
 public:
  // For what the daemon says is current, whatever its revision.
  void Replace(const v1::Avatar& avatar);
  // For an answer that a newer one may have overtaken.
  void KeepIfNewer(const v1::Avatar& avatar);
  // With a uid, it leaves a later avatar of that name.
  void ForgetAvatar(const std::string& name, const std::string& uid = "");
  std::optional<v1::Avatar> FindAvatar(const std::string& name) const;
  std::vector<std::string> AvatarsOf(const std::string& room) const;

  // Counts the publishers of this client that have had the avatar, and go on.
  void CountPublisher(const std::string& name, int change);
  bool IsPublished(const std::string& name) const;

  // A rig is held until it is deleted, or until the last avatar that wore it takes it off.
  void KeepRig(const std::string& name, std::shared_ptr<const RigSource> source);
  void ForgetRig(const std::string& name);
  std::shared_ptr<const RigSource> FindRig(const std::string& name) const;

 private:
  void Store(const v1::Avatar& avatar);
  void ForgetIfUnworn(const std::string& rig);

  mutable std::mutex mutex_;
  std::map<std::string, v1::Avatar> avatars_;
  std::map<std::string, int> publishers_;
  std::map<std::string, std::shared_ptr<const RigSource>> rigs_;
};

}  // namespace sinew

#endif  // SINEW_CLIENT_LIBRARY_KEPT_STATE_H_
