#ifndef SINEW_SERVER_STORE_DISK_SPACE_H_
#define SINEW_SERVER_STORE_DISK_SPACE_H_

#include <absl/status/status.h>

#include <cstdint>
#include <filesystem>

namespace sinew::server {

// Keeps room on the store's disk. Models stop early enough to leave space for records, and a
// reserve file holds the space that a deletion needs when something else has filled the disk.
class DiskSpace {
 public:
  explicit DiskSpace(const std::filesystem::path& database)
      : database_(database), reserve_(database.parent_path() / "sinew.reserve") {}

  // Any thread may ask.
  absl::Status CheckRoomForModel(std::int64_t bytes) const;
  bool HasRoomForRecords() const;

  // Takes as much of the reserve as there is space for, and fails unless that is all of it.
  absl::Status HoldReserve() const;
  void ReleaseReserve() const;

 private:
  std::int64_t FreeBytes() const;

  std::filesystem::path database_;
  std::filesystem::path reserve_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_STORE_DISK_SPACE_H_
