#ifndef SINEW_APPS_VMC_OSC_OSC_H_
#define SINEW_APPS_VMC_OSC_OSC_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sinew::vmc {

// Leaves room for tunnels' headers inside a 1,500-byte packet.
inline constexpr std::size_t kMaxDatagramBytes = 1200;

using OscArgument = std::variant<std::int32_t, float, std::string>;

struct OscMessage {
  // Whether its arguments begin with these types, such as "sf". More may follow.
  bool Has(std::string_view types) const;
  std::int32_t Int(std::size_t index) const { return std::get<std::int32_t>(arguments[index]); }
  float Float(std::size_t index) const { return std::get<float>(arguments[index]); }
  const std::string& Text(std::size_t index) const {
    return std::get<std::string>(arguments[index]);
  }
  bool operator==(const OscMessage&) const = default;

  std::string address;
  std::vector<OscArgument> arguments;
};

// One message as a datagram of its own.
std::string EncodeMessage(const OscMessage& message);

// As few bundles as hold the messages in order. One too large for any datagram is left out.
std::vector<std::string> EncodeBundles(std::span<const OscMessage> messages);

// The sound messages of a datagram, whether bundled or not. A message's arguments end before the
// first of another type, or that is not finite.
std::vector<OscMessage> DecodeDatagram(std::string_view datagram);

}  // namespace sinew::vmc

#endif  // SINEW_APPS_VMC_OSC_OSC_H_
