#ifndef SINEW_XR_BRIDGE_LAYER_NEGOTIATION_H_
#define SINEW_XR_BRIDGE_LAYER_NEGOTIATION_H_

// The interface between the OpenXR loader and a layer, from the loader's specification. Debian 12's
// headers leave it out.

#include <array>
#include <cstddef>
#include <cstdint>

#include "xr_bridge/sampler/openxr.h"

namespace sinew::xr::loader {

inline constexpr std::uint32_t kInterfaceVersion = 1;

struct Header {
  std::uint32_t type;
  std::uint32_t version;
  std::size_t size;
};

struct Versions {
  Header header;
  std::uint32_t min_interface;
  std::uint32_t max_interface;
  XrVersion min_api;
  XrVersion max_api;
};

struct Chain;
using CreateInstance = XrResult (*)(const XrInstanceCreateInfo*, const Chain*, XrInstance*);

// How one layer reaches what is below it.
struct Link {
  Header header;
  std::array<char, XR_MAX_API_LAYER_NAME_SIZE> layer_name;
  PFN_xrGetInstanceProcAddr next_get_proc_addr;
  CreateInstance next_create_instance;
  Link* next;
};

struct Chain {
  Header header;
  void* loader_instance;
  std::array<char, 512> settings_path;
  Link* link;
};

struct LayerOffer {
  Header header;
  std::uint32_t interface_version;
  XrVersion api_version;
  PFN_xrGetInstanceProcAddr get_proc_addr;
  CreateInstance create_instance;
};

}  // namespace sinew::xr::loader

#endif  // SINEW_XR_BRIDGE_LAYER_NEGOTIATION_H_
