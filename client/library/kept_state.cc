#include "client/library/kept_state.h"

#include <algorithm>
#include <utility>

#include "sinew/names.h"

namespace sinew {

void KeptState::Replace(const v1::Avatar& avatar) {
  const std::scoped_lock lock(mutex_);
  Store(avatar);
}

void KeptState::KeepIfNewer(const v1::Avatar& avatar) {
  const std::scoped_lock lock(mutex_);
  const auto kept = avatars_.find(avatar.name());
  const auto age = [](const v1::Avatar& state) { return std::pair(state.uid(), state.revision()); };
  if (kept == avatars_.end() || age(kept->second) <= age(avatar)) Store(avatar);
}

void KeptState::Store(const v1::Avatar& avatar) {
  v1::Avatar& kept = avatars_[avatar.name()];
  const std::string earlier_rig = kept.rig();
  kept = avatar;
  if (!earlier_rig.empty() && earlier_rig != avatar.rig()) ForgetIfUnworn(earlier_rig);
}

void KeptState::ForgetAvatar(const std::string& name, const std::string& uid) {
  const std::scoped_lock lock(mutex_);
  const auto kept = avatars_.find(name);
  if (kept == avatars_.end() || (!uid.empty() && kept->second.uid() != uid)) return;
  ForgetIfUnworn(avatars_.extract(kept).mapped().rig());
}

void KeptState::ForgetIfUnworn(const std::string& rig) {
  const auto wears_it = [&](const auto& entry) { return entry.second.rig() == rig; };
  if (std::ranges::none_of(avatars_, wears_it)) rigs_.erase(rig);
}

std::optional<v1::Avatar> KeptState::FindAvatar(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto kept = avatars_.find(name);
  if (kept == avatars_.end()) return std::nullopt;
  return kept->second;
}

std::vector<std::string> KeptState::AvatarsOf(const std::string& room) const {
  const std::string prefix = AvatarName(room, "");
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [name, avatar] : avatars_) {
    if (name.starts_with(prefix)) names.push_back(name);
  }
  return names;
}

void KeptState::CountPublisher(const std::string& name, int change) {
  const std::scoped_lock lock(mutex_);
  publishers_[name] += change;
  if (publishers_[name] == 0) publishers_.erase(name);
}

bool KeptState::IsPublished(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return publishers_.contains(name);
}

void KeptState::KeepRig(const std::string& name, std::shared_ptr<const RigSource> source) {
  const std::scoped_lock lock(mutex_);
  rigs_[name] = std::move(source);
}

void KeptState::ForgetRig(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  rigs_.erase(name);
}

std::shared_ptr<const RigSource> KeptState::FindRig(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto kept = rigs_.find(name);
  return kept == rigs_.end() ? nullptr : kept->second;
}

}  // namespace sinew
