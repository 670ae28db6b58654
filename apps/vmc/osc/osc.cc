#include "apps/vmc/osc/osc.h"

#include <arpa/inet.h>
#include <lo/lo.h>

#include <cmath>
#include <memory>
#include <optional>

namespace sinew::vmc {
namespace {

using LoMessage = std::unique_ptr<void, decltype(&lo_message_free)>;

constexpr std::string_view kBundleTag("#bundle\0", 8);
constexpr std::string_view kImmediately("\0\0\0\0\0\0\0\1", 8);
constexpr std::size_t kBundleHeaderBytes = kBundleTag.size() + kImmediately.size();
constexpr std::size_t kSizeBytes = sizeof(std::uint32_t);

std::optional<OscArgument> ArgumentOf(char type, const lo_arg* argument) {
  if (type == LO_STRING) return std::string(reinterpret_cast<const char*>(argument));
  // liblo's union wants more alignment than OSC gives it.
  if (type == LO_INT32) return *reinterpret_cast<const std::int32_t*>(argument);
  if (type != LO_FLOAT) return std::nullopt;
  const float number = *reinterpret_cast<const float*>(argument);
  return std::isfinite(number) ? std::optional<OscArgument>(number) : std::nullopt;
}

std::optional<OscMessage> DecodeMessage(std::string_view element) {
  if (!element.starts_with('/')) return std::nullopt;
  // liblo reads a size before it checks that there is room for one, hence the spare bytes.
  std::string bytes = std::string(element) + std::string(kSizeBytes, '\0');
  const LoMessage parsed(lo_message_deserialise(bytes.data(), element.size(), nullptr),
                         lo_message_free);
  if (!parsed) return std::nullopt;
  OscMessage message{.address = bytes.substr(0, bytes.find('\0'))};
  const std::string_view types = lo_message_get_types(parsed.get());
  lo_arg** arguments = lo_message_get_argv(parsed.get());
  for (std::size_t i = 0; i < types.size(); ++i) {
    std::optional<OscArgument> argument = ArgumentOf(types[i], arguments[i]);
    if (!argument) break;
    message.arguments.push_back(*std::move(argument));
  }
  return message;
}

}  // namespace

bool OscMessage::Has(std::string_view types) const {
  constexpr std::string_view kTypeOfIndex = "ifs";
  if (types.size() > arguments.size()) return false;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i] != kTypeOfIndex[arguments[i].index()]) return false;
  }
  return true;
}

std::string EncodeMessage(const OscMessage& message) {
  const LoMessage built(lo_message_new(), lo_message_free);
  for (const OscArgument& argument : message.arguments) {
    if (const auto* number = std::get_if<float>(&argument)) {
      lo_message_add_float(built.get(), *number + 0.0F);  // Adding turns -0 into 0.
    } else if (const auto* text = std::get_if<std::string>(&argument)) {
      lo_message_add_string(built.get(), text->c_str());
    } else {
      lo_message_add_int32(built.get(), std::get<std::int32_t>(argument));
    }
  }
  std::string bytes(lo_message_length(built.get(), message.address.c_str()), '\0');
  lo_message_serialise(built.get(), message.address.c_str(), bytes.data(), nullptr);
  return bytes;
}

std::vector<std::string> EncodeBundles(std::span<const OscMessage> messages) {
  std::vector<std::string> bundles;
  for (const OscMessage& message : messages) {
    const std::string element = EncodeMessage(message);
    const std::size_t needed = kSizeBytes + element.size();
    if (kBundleHeaderBytes + needed > kMaxDatagramBytes) continue;
    if (bundles.empty() || bundles.back().size() + needed > kMaxDatagramBytes) {
      bundles.emplace_back(kBundleTag).append(kImmediately);
    }
    const std::uint32_t size = htonl(static_cast<std::uint32_t>(element.size()));
    bundles.back().append(reinterpret_cast<const char*>(&size), kSizeBytes).append(element);
  }
  return bundles;
}

// liblo unpacks bundles only inside its server, which listens on every interface.
std::vector<OscMessage> DecodeDatagram(std::string_view datagram) {
  std::vector<OscMessage> messages;
  std::vector<std::string_view> waiting = {datagram};
  while (!waiting.empty()) {
    std::string_view element = waiting.back();
    waiting.pop_back();
    if (!element.starts_with(kBundleTag) || element.size() < kBundleHeaderBytes) {
      if (auto message = DecodeMessage(element)) messages.push_back(*std::move(message));
      continue;
    }
    std::vector<std::string_view> inside;
    for (element.remove_prefix(kBundleHeaderBytes); element.size() >= kSizeBytes;) {
      std::uint32_t size = 0;
      element.remove_prefix(element.copy(reinterpret_cast<char*>(&size), kSizeBytes));
      if (ntohl(size) > element.size()) break;
      inside.push_back(element.substr(0, ntohl(size)));
      element.remove_prefix(inside.back().size());
    }
    waiting.insert(waiting.end(), inside.rbegin(), inside.rend());
  }
  return messages;
}

}  // namespace sinew::vmc
