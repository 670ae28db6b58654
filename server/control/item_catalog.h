#ifndef SINEW_SERVER_CONTROL_ITEM_CATALOG_H_
#define SINEW_SERVER_CONTROL_ITEM_CATALOG_H_

#include <absl/status/statusor.h>

#include <map>
#include <mutex>
#include <string>

#include "server/access/caller.h"
#include "server/store/store.h"
#include "sinew/v1/avatar.pb.h"

namespace sinew::server {

// Item definitions: those that Sinew ships, and those defined beside or over them. Its methods
// block, and any number of workers may call them.
class ItemCatalog {
 public:
  explicit ItemCatalog(Store& store);
  absl::Status Load();

  absl::StatusOr<v1::Item> Define(const Caller& caller, const v1::Item& item);
  // Deleting a definition that hides a shipped one brings that one back.
  absl::Status Delete(const Caller& caller, const std::string& name);
  absl::StatusOr<v1::Item> Get(const std::string& name);
  absl::StatusOr<v1::ListItemsResponse> List();
  // Gives an item that is only a name its definition.
  absl::Status FillIn(v1::Item& item);
  absl::Status FillIn(v1::Avatar& avatar);

 private:
  using Items = std::map<std::string, v1::Item>;

  Store& store_;
  Items shipped_;
  std::mutex mutex_;
  Items defined_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_CONTROL_ITEM_CATALOG_H_
