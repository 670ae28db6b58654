#include "formats/import/common/xz.h"

#include <lzma.h>

#include <array>
#include <cstdint>
#include <utility>

#include "base/status_macros.h"
#include "formats/import/common/content.h"

namespace sinew::import {
namespace {

constexpr std::string_view kXzMagic = "\3757zXZ";
constexpr std::uint64_t kXzMemoryBytes = std::uint64_t{256} << 20;

class XzSource : public ByteSource {
 public:
  XzSource(std::unique_ptr<ByteSource> packed, std::size_t max_bytes)
      : packed_(std::move(packed)),
        max_bytes_(max_bytes),
        result_(lzma_stream_decoder(&stream_, kXzMemoryBytes, LZMA_CONCATENATED)) {}
  ~XzSource() override { lzma_end(&stream_); }
  XzSource(const XzSource&) = delete;
  XzSource& operator=(const XzSource&) = delete;

  double progress() const override { return packed_->progress(); }

 private:
  absl::StatusOr<std::size_t> Fill(std::span<char> space) override {
    stream_.next_out = reinterpret_cast<std::uint8_t*>(space.data());
    stream_.avail_out = space.size();
    while (result_ == LZMA_OK && stream_.avail_out == space.size()) {
      if (stream_.avail_in == 0) {
        ASSIGN_OR_RETURN(stream_.avail_in, packed_->Read(block_));
        stream_.next_in = reinterpret_cast<const std::uint8_t*>(block_.data());
      }
      result_ = lzma_code(&stream_, stream_.avail_in == 0 ? LZMA_FINISH : LZMA_RUN);
    }
    if (stream_.total_out > max_bytes_) return PastLimit("bytes once decompressed", max_bytes_);
    if (result_ != LZMA_OK && result_ != LZMA_STREAM_END) {
      return absl::InvalidArgumentError("the xz data is truncated or damaged");
    }
    return space.size() - stream_.avail_out;
  }

  std::unique_ptr<ByteSource> packed_;
  std::size_t max_bytes_;
  std::array<char, 65536> block_{};
  lzma_stream stream_ = LZMA_STREAM_INIT;
  lzma_ret result_;
};

}  // namespace

bool IsXz(std::string_view start) { return start.starts_with(kXzMagic); }

absl::StatusOr<std::unique_ptr<LineReader>> UnpackLines(std::unique_ptr<ByteSource> bytes,
                                                        const std::string& path,
                                                        std::size_t max_bytes) {
  ASSIGN_OR_RETURN(const std::string_view start, bytes->Peek(kXzMagic.size()));
  if (IsXz(start)) bytes = std::make_unique<XzSource>(std::move(bytes), max_bytes);
  return LineReader::From(std::move(bytes), path);
}

}  // namespace sinew::import
