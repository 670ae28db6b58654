#ifndef SINEW_BASE_BYTE_SOURCE_H_
#define SINEW_BASE_BYTE_SOURCE_H_

#include <absl/status/statusor.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace sinew {

// Bytes that are read once, from start to end.
class ByteSource {
 public:
  // A file or a pipe. "-" is standard input.
  static absl::StatusOr<std::unique_ptr<ByteSource>> Open(const std::string& path);
  // The bytes must outlive the result.
  static std::unique_ptr<ByteSource> Of(std::string_view bytes);
  virtual ~ByteSource() = default;

  // The next `count` bytes, or all that are left, without using them up.
  absl::StatusOr<std::string_view> Peek(std::size_t count);
  // Returns how much of `space` it filled, which is 0 only at the end.
  absl::StatusOr<std::size_t> Read(std::span<char> space);
  // From 0 to 1; always 0 for a pipe.
  virtual double progress() const { return 0; }

 private:
  virtual absl::StatusOr<std::size_t> Fill(std::span<char> space) = 0;

  std::string peeked_;
};

}  // namespace sinew

#endif  // SINEW_BASE_BYTE_SOURCE_H_
