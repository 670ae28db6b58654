#ifndef SINEW_NAMES_H_
#define SINEW_NAMES_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace sinew {

inline constexpr char kServiceName[] = "sinew.v1.Sinew";
inline constexpr char kRoomHeader[] = "sinew-room";  // The metadata by which a proxy shards.
inline constexpr char kDefaultAddress[] = "127.0.0.1:7463";
inline constexpr char kEveryId[] = "-";  // In place of an id, where a call takes all.
inline constexpr std::size_t kMaxIdBytes = 128;
inline constexpr std::size_t kMaxChunkBytes = std::size_t{1} << 20U;

std::string RoomName(std::string_view room);
std::string AvatarName(std::string_view room, std::string_view avatar);
std::string RigName(std::string_view rig);
std::string ItemName(std::string_view item);

// An id is UTF-8 text without slashes or control characters. `kind` names it in the error.
absl::Status CheckId(std::string_view kind, std::string_view id);

struct AvatarPath {
  std::string room;
  std::string avatar;
};

// These accept kEveryId; CheckId does not.
absl::StatusOr<std::string> ParseRoomName(std::string_view name);
absl::StatusOr<AvatarPath> ParseAvatarName(std::string_view name);

// As Rig.content_sha256 has it.
std::string Sha256Hex(std::string_view content);

}  // namespace sinew

#endif  // SINEW_NAMES_H_
