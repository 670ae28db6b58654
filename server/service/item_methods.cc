#include "base/status_macros.h"
#include "server/service/methods.h"
#include "sinew/convert_equipment.h"

namespace sinew::server {
namespace {

absl::StatusOr<v1::Avatar> EquipAvatar(Daemon& daemon, const Caller& caller,
                                       v1::EquipRequest request) {
  return daemon.avatars.Change(caller, request.avatar(), [&](v1::Avatar& avatar) {
    if (NeedsDefinition(request)) {
      RETURN_IF_FAILED(daemon.items.FillIn(*request.mutable_equipment()->mutable_item()));
    }
    return Apply(request, *avatar.mutable_equipment());
  });
}

absl::StatusOr<v1::Avatar> UnequipAvatar(Daemon& daemon, const Caller& caller,
                                         const v1::UnequipRequest& request) {
  return daemon.avatars.Change(caller, request.avatar(), [&](v1::Avatar& avatar) {
    return Apply(request, *avatar.mutable_equipment());
  });
}

}  // namespace

void AddItemMethods(Daemon& daemon, Methods& methods) {
  ItemCatalog& items = daemon.items;
  methods.AddUnary<v1::DefineItemRequest>("DefineItem", {Scope::kAdminister},
                                          [&items](const Caller& caller, const auto& request) {
                                            return items.Define(caller, request.item());
                                          });
  methods.AddUnary<v1::ListItemsRequest>(
      "ListItems", Readers(),
      [&items](const Caller& /*caller*/, const auto& /*request*/) { return items.List(); });
  methods.AddUnary<v1::DeleteItemRequest>("DeleteItem", {Scope::kAdminister},
                                          [&items](const Caller& caller, const auto& request) {
                                            return items.Delete(caller, request.name());
                                          });
  methods.AddUnary<v1::EquipRequest>("Equip", {Scope::kPublish},
                                     std::bind_front(&EquipAvatar, std::ref(daemon)));
  methods.AddUnary<v1::UnequipRequest>("Unequip", {Scope::kPublish},
                                       std::bind_front(&UnequipAvatar, std::ref(daemon)));
}

}  // namespace sinew::server
