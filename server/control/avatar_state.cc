#include "server/control/avatar_state.h"

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <google/protobuf/util/field_mask_util.h>

#include <random>
#include <vector>

#include "server/common/messages.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

constexpr std::size_t kUidHalfDigits = 16;

bool IsFixed(const std::string& path) {
  return path == "name" || path == "uid" || path == "revision" || path == "temporary";
}

}  // namespace

std::string NewUid() {
  std::random_device random;
  return absl::StrCat(absl::Hex(absl::ToUnixNanos(absl::Now()), absl::kZeroPad16),
                      absl::Hex(random(), absl::kZeroPad8), absl::Hex(random(), absl::kZeroPad8));
}

std::string EarliestUid(const std::string& avatar_name) {
  return std::string(kUidHalfDigits, '0') + Sha256Hex(avatar_name).substr(0, kUidHalfDigits);
}

absl::StatusOr<google::protobuf::FieldMask> MaskOf(const v1::UpdateAvatarRequest& request) {
  google::protobuf::FieldMask mask = request.update_mask();
  if (mask.paths().empty()) {
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    v1::Avatar::GetReflection()->ListFields(request.avatar(), &fields);
    for (const auto* field : fields) {
      if (!IsFixed(field->name())) mask.add_paths(field->name());
    }
  }
  for (const std::string& path : mask.paths()) {
    if (IsFixed(path) || !google::protobuf::util::FieldMaskUtil::IsValidPath<v1::Avatar>(path)) {
      return absl::InvalidArgumentError("update_mask: '" + path + "' is no field that can change");
    }
  }
  return mask;
}

bool SharesLayout(const v1::Avatar& a, const v1::Avatar& b) {
  return a.uid() == b.uid() && a.rig() == b.rig() && IsSame(a.equipment(), b.equipment());
}

v1::Avatar WithoutPerFrameState(v1::Avatar avatar) {
  avatar.clear_origin();
  avatar.clear_game();
  return avatar;
}

v1::Avatar ToStore(const v1::Avatar& avatar, const v1::Avatar& stored) {
  v1::Avatar kept = avatar;
  if (!stored.has_origin() || !IsSame(avatar.origin(), stored.origin())) kept.clear_origin();
  if (!stored.has_game() || !IsSame(avatar.game(), stored.game())) kept.clear_game();
  return kept;
}

v1::Avatar SeenBy(const Caller& caller, v1::Avatar avatar) {
  if (!caller.CheckOwner(avatar.name(), avatar.owner()).ok()) avatar.clear_calibration();
  return avatar;
}

}  // namespace sinew::server
