#ifndef SINEW_SERVER_CONTROL_RIG_CATALOG_H_
#define SINEW_SERVER_CONTROL_RIG_CATALOG_H_

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/access/caller.h"
#include "server/common/limits.h"
#include "server/store/store.h"
#include "sinew/rig.h"
#include "sinew/v1/rig.pb.h"

namespace sinew::server {

struct Upload {
  std::string display_name;
  v1::RigOverrides overrides;
  std::string content;  // A model file, or a serialised Skeleton.
  bool is_skeleton = false;
};

// The registered rigs. Its methods block, and any number of workers may call them.
class RigCatalog {
 public:
  // A rig cannot be deleted while anything holds it this way.
  struct InUse {
    std::shared_ptr<const Rig> rig;
  };
  using Worn = std::shared_ptr<const InUse>;

  RigCatalog(Store& store, const Limits& limits) : store_(store), limits_(limits) {}
  absl::Status Load();

  absl::StatusOr<v1::Rig> Register(const Caller& caller, const Upload& upload);
  absl::StatusOr<v1::Rig> LookUp(const v1::LookUpRigRequest& request);
  absl::StatusOr<v1::Rig> Get(const std::string& name);
  absl::StatusOr<v1::ListRigsResponse> List(const v1::ListRigsRequest& request,
                                            const std::function<bool(const v1::Rig&)>& is_listed);
  absl::Status Delete(const Caller& caller, const std::string& name);

  // What is stored of a rig, which leaves out what is measured.
  absl::StatusOr<v1::Rig> Summary(const std::string& name);
  // A rig is measured again from its content when a new daemon first needs it.
  absl::StatusOr<Worn> Wear(const std::string& name);
  std::size_t size();

 private:
  struct Entry {
    v1::Rig summary;
    std::weak_ptr<const InUse> worn;
    std::mutex measuring;
    std::shared_ptr<const Rig> rig;  // Under `measuring`.
  };

  absl::StatusOr<std::shared_ptr<Entry>> Find(const std::string& name);
  bool Holds(const std::shared_ptr<Entry>& entry) const;  // With the lock.
  // Whether the rig is there already; if it is not, there is space for it.
  absl::StatusOr<bool> HasOrCanTake(const Caller& caller, const std::string& name);
  absl::StatusOr<std::shared_ptr<const Rig>> Measured(Entry& entry);

  Store& store_;
  const Limits& limits_;
  std::mutex storing_;  // One upload is stored at a time, while other calls go on.
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_CONTROL_RIG_CATALOG_H_
