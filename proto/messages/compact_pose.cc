// docs/compact-poses.md specifies the bits.
//
// Each joint is rounded on its own, to a fixed grid. So one that is still stays exactly still, and
// one that turns slowly never steps back, which is what would show as shimmer.

#include "sinew/compact_pose.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "proto/messages/bit_stream.h"

namespace sinew {
namespace {

constexpr std::uint32_t kCompactVersion = 1;
constexpr std::uint32_t kCountLowBits = 2;
constexpr std::uint32_t kPrecisionBits = 3;
// Precision p keeps a rotation to steps of at most 2^-p radians.
constexpr std::uint32_t kCoarsest = 7;
constexpr std::uint32_t kFinest = 14;

void WriteFloat(float value, BitWriter& bits) {
  bits.Write(value != 0 ? 1 : 0, 1);
  if (value != 0) bits.Write(std::bit_cast<std::uint32_t>(value), 32);
}

// As modified Rodrigues parameters, which cover all rotations nearly evenly, with no trigonometry.
void WriteRotation(const float* xyzw, std::uint32_t precision, BitWriter& bits) {
  const float steps =
      static_cast<float>(4U << precision) / (xyzw[3] + std::copysign(1.0F, xyzw[3]));
  for (int axis = 0; axis < 3; ++axis) {
    const float value = xyzw[axis] * steps;
    const std::uint32_t size = (static_cast<std::uint32_t>(2 * std::fabs(value)) + 1) / 2;
    if (size == 0) {
      bits.Write(0, 1);
    } else {
      bits.Write(value < 0 ? 3 : 1, 2);
      bits.WriteRice(size - 1, precision - 2);
    }
  }
}

std::array<float, 4> ReadRotation(std::uint32_t precision, BitReader& bits) {
  std::array<double, 3> vector{};
  double length2 = 0;
  for (double& value : vector) {
    if (bits.Read(1) == 0) continue;
    const double sign = bits.Read(1) == 1 ? -1 : 1;
    value = sign * (bits.ReadRice(precision - 2) + 1.0) / (4U << precision);
    length2 += value * value;
  }
  const auto part = [&](double value) { return static_cast<float>(value / (1 + length2)); };
  return {part(2 * vector[0]), part(2 * vector[1]), part(2 * vector[2]), part(1 - length2)};
}

class CompactDecoder {
 public:
  explicit CompactDecoder(std::string_view bytes) : bits_(bytes) {}

  // Returns whether the bytes were whole and finite.
  bool Decode(v1::PoseFrame& frame) {
    v1::Vector3& position = *frame.mutable_root()->mutable_position();
    position.set_x(ReadFloat());
    position.set_y(ReadFloat());
    position.set_z(ReadFloat());
    const auto [x, y, z, w] = ReadRotation(kFinest, bits_);
    v1::Quaternion& orientation = *frame.mutable_root()->mutable_orientation();
    orientation.set_x(x);
    orientation.set_y(y);
    orientation.set_z(z);
    orientation.set_w(w);
    frame.set_scale(ReadFloat());

    frame.clear_translations();
    for (std::uint32_t left = ReadCount(); left > 0 && !bits_.overran(); --left) {
      for (int axis = 0; axis < 3; ++axis) frame.add_translations(ReadFloat());
    }
    frame.clear_rotations();
    for (std::uint32_t joints = ReadCount(); joints > 0; joints = ReadCount()) {
      const std::uint32_t precision = kCoarsest + bits_.Read(kPrecisionBits);
      for (; joints > 0 && !bits_.overran(); --joints) {
        const std::array<float, 4> rotation = ReadRotation(precision, bits_);
        frame.mutable_rotations()->Add(rotation.begin(), rotation.end());
      }
    }
    return finite_ && bits_.finished();
  }

 private:
  std::uint32_t ReadCount() { return bits_.ReadRice(kCountLowBits); }

  float ReadFloat() {
    const float value = bits_.Read(1) == 1 ? std::bit_cast<float>(bits_.Read(32)) : 0;
    finite_ = finite_ && std::isfinite(value);
    return value;
  }

  BitReader bits_;
  bool finite_ = true;
};

}  // namespace

// The further a joint swings what hangs on it, the finer it is kept.
std::uint8_t CompactPrecision(std::string_view bone) {
  constexpr std::array<std::pair<std::string_view, std::uint8_t>, 16> kByStart = {
      {{"hips", 13},
       {"spine", 13},
       {"chest", 13},
       {"upper_chest", 13},
       {"neck", 12},
       {"head", 12},
       {"shoulder", 12},
       {"upper_arm", 12},
       {"forearm", 12},
       {"hand", 12},
       {"upper_leg", 12},
       {"lower_leg", 12},
       {"foot", 10},
       {"toe", 10},
       {"eye", 10},
       {"jaw", 8}}};
  if (bone.empty()) return 13;  // A helper, which may lie in the trunk.
  for (const auto& [start, precision] : kByStart) {
    if (bone.starts_with(start)) return precision;
  }
  return 8;  // A finger.
}

void CompactPose(std::span<const std::uint8_t> precisions, v1::PoseFrame& frame) {
  frame.clear_compact();
  BitWriter bits(*frame.mutable_compact());
  bits.Write(kCompactVersion, 8);
  const v1::Vector3& position = frame.root().position();
  const v1::Quaternion& turn = frame.root().orientation();
  for (const float value : {position.x(), position.y(), position.z()}) WriteFloat(value, bits);
  WriteRotation(std::array{turn.x(), turn.y(), turn.z(), turn.w()}.data(), kFinest, bits);
  WriteFloat(frame.scale(), bits);

  bits.WriteRice(frame.translations_size() / 3, kCountLowBits);
  for (const float value : frame.translations()) WriteFloat(value, bits);
  const float* rotation = frame.rotations().data();
  for (auto run = precisions.begin(); run != precisions.end();) {
    const std::uint8_t precision = *run;
    const auto end =
        std::find_if(run, precisions.end(), [&](std::uint8_t other) { return other != precision; });
    bits.WriteRice(end - run, kCountLowBits);
    bits.Write(precision - kCoarsest, kPrecisionBits);
    for (; run != end; ++run, rotation += 4) WriteRotation(rotation, precision, bits);
  }
  bits.WriteRice(0, kCountLowBits);
  bits.PadToByte();

  frame.clear_root();
  frame.clear_scale();
  frame.clear_rotations();
  frame.clear_translations();
}

absl::Status DecodeCompactPose(std::string_view compact, v1::PoseFrame& frame) {
  const std::uint32_t version = BitReader(compact).Read(8);
  if (!compact.empty() && version != kCompactVersion) {
    return absl::UnimplementedError(absl::StrCat("the compact pose is of version ", version,
                                                 ", and this library reads ", kCompactVersion));
  }
  if (compact.empty() || !CompactDecoder(compact.substr(1)).Decode(frame)) {
    return absl::DataLossError("the compact pose is cut off or damaged");
  }
  return absl::OkStatus();
}

}  // namespace sinew
