#include "apps/cli/verb.h"

#include <algorithm>
#include <string_view>

namespace sinew {
namespace {

const VerbRegistration* last_registration = nullptr;

}  // namespace

VerbRegistration::VerbRegistration(Usage usage, Factory factory) noexcept
    : usage_(usage), factory_(factory), previous_(last_registration) {
  last_registration = this;
}

std::vector<Verb> VerbRegistration::MakeAll() {
  std::vector<Verb> verbs;
  for (const auto* entry = last_registration; entry != nullptr; entry = entry->previous_) {
    verbs.push_back({entry->usage_, entry->factory_()});
  }
  std::ranges::sort(verbs, {}, [](const Verb& verb) { return std::string_view(verb.usage.name); });
  return verbs;
}

}  // namespace sinew
