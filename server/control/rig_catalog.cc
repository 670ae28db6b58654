#include "server/control/rig_catalog.h"

#include <absl/cleanup/cleanup.h>
#include <malloc.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/status_macros.h"
#include "server/common/log.h"
#include "server/common/messages.h"
#include "server/control/pages.h"
#include "sinew/convert_rig.h"
#include "sinew/import.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

constexpr std::size_t kRigIdDigits = 32;

// The order of overrides does not matter. Daemons agree on ids, so this must never change.
std::string NameOfRig(const std::string& content_sha256, v1::RigOverrides overrides) {
  overrides.DiscardUnknownFields();
  for (v1::BoneMapping& mapping : *overrides.mutable_bones()) mapping.clear_found_by();
  std::ranges::stable_sort(*overrides.mutable_bones(), {}, &v1::BoneMapping::bone);
  std::ranges::stable_sort(*overrides.mutable_axes(), {}, [](const v1::BoneAxis& axis) {
    return std::tie(axis.bone(), axis.role());
  });
  return RigName(Sha256Hex(content_sha256 + overrides.SerializeAsString()).substr(0, kRigIdDigits));
}

absl::StatusOr<Model> ReadSkeleton(const std::string& content, const ImportLimits& limits) {
  v1::Skeleton skeleton;
  RETURN_IF_FAILED(Parse(content, skeleton));
  absl::StatusOr<Model> model = ModelFromProto(skeleton);
  RETURN_IF_FAILED(model);
  const auto past = [](const char* what, std::size_t limit) {
    return PastLimit(what, static_cast<std::int64_t>(limit));
  };
  if (model->nodes.size() > limits.max_nodes) return past("nodes", limits.max_nodes);
  std::vector<std::size_t> depths;
  for (const Node& node : model->nodes) {
    depths.push_back(node.parent < 0 ? 1 : depths[node.parent] + 1);
    if (depths.back() > limits.max_depth) return past("levels of nesting", limits.max_depth);
    if (node.name.size() > limits.max_name_bytes) {
      return past("bytes in a node's name", limits.max_name_bytes);
    }
  }
  return model;
}

struct Measurement {
  std::shared_ptr<const Rig> rig;
  std::string format;
};

absl::StatusOr<Measurement> Measure(const Upload& upload) {
  // A model is far larger than its rig, and the allocator would keep the difference.
  const absl::Cleanup trim = [] { malloc_trim(0); };
  ASSIGN_OR_RETURN(const RigOptions options, RigOptionsFromProto(upload.overrides));
  // The upload has checked the file's size. What is compressed in it needs more room than that.
  const ImportLimits limits{.max_bytes = std::max(upload.content.size(), ImportLimits().max_bytes)};
  ASSIGN_OR_RETURN(const Model model, upload.is_skeleton ? ReadSkeleton(upload.content, limits)
                                                         : ImportModel(upload.content, limits));
  ASSIGN_OR_RETURN(std::shared_ptr<const Rig> rig, Rig::Create(model, options));
  return Measurement{std::move(rig), model.format};
}

absl::Status NoSuchRig(const std::string& name) {
  return absl::NotFoundError("there is no rig " + name + "; `sinew rig add` registers a model");
}

v1::Rig Summarise(const Upload& upload, const std::string& owner) {
  v1::Rig summary;
  summary.set_content_sha256(Sha256Hex(upload.content));
  summary.set_name(NameOfRig(summary.content_sha256(), upload.overrides));
  summary.set_display_name(upload.display_name);
  summary.set_owner(owner);
  summary.set_size_bytes(upload.content.size());
  *summary.mutable_overrides() = upload.overrides;
  return summary;
}

}  // namespace

absl::Status RigCatalog::Load() {
  ASSIGN_OR_RETURN(const std::vector<v1::Rig> summaries, store_.ReadAll<v1::Rig>(Table::kRigs));
  for (const v1::Rig& summary : summaries) {
    entries_[summary.name()] = std::make_shared<Entry>(summary);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Rig> RigCatalog::Register(const Caller& caller, const Upload& upload) {
  const auto entry = std::make_shared<Entry>(Summarise(upload, caller.user()));
  const std::string& name = entry->summary.name();
  absl::StatusOr<bool> known = HasOrCanTake(caller, name);
  RETURN_IF_FAILED(known);
  if (*known) return Get(name);
  ASSIGN_OR_RETURN(const Measurement measured, Measure(upload));
  entry->rig = measured.rig;
  entry->summary.set_format(measured.format);
  entry->summary.set_metres_per_unit(entry->rig->metres_per_unit());
  entry->summary.set_eye_height(entry->rig->eye_height());

  const std::scoped_lock storing(storing_);
  known = HasOrCanTake(caller, name);
  RETURN_IF_FAILED(known);
  if (!*known) {
    RETURN_IF_FAILED(store_.PutRig(name, entry->summary.SerializeAsString(), upload.content));
    LogInfo("registered " + name + " '" + upload.display_name + "'");
    const std::scoped_lock lock(mutex_);
    entries_[name] = entry;
  }
  return Get(name);
}

absl::StatusOr<v1::Rig> RigCatalog::LookUp(const v1::LookUpRigRequest& request) {
  return Get(NameOfRig(request.content_sha256(), request.overrides()));
}

absl::StatusOr<v1::Rig> RigCatalog::Get(const std::string& name) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Entry> entry, Find(name));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Rig> rig, Measured(*entry));
  v1::Rig message = entry->summary;
  ToProto(*rig, message);
  return message;
}

absl::StatusOr<v1::ListRigsResponse> RigCatalog::List(
    const v1::ListRigsRequest& request, const std::function<bool(const v1::Rig&)>& is_listed) {
  const std::scoped_lock lock(mutex_);
  v1::ListRigsResponse response;
  RETURN_IF_FAILED(FillPage(entries_, request, response, [&](const std::shared_ptr<Entry>& entry) {
    return is_listed(entry->summary) ? (*response.add_rigs() = entry->summary).ByteSizeLong() : 0;
  }));
  return response;
}

absl::Status RigCatalog::Delete(const Caller& caller, const std::string& name) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Entry> entry, Find(name));
  if (!caller.RulesEveryRoom() && entry->summary.owner() != caller.user()) {
    return absl::PermissionDeniedError(name + " has another owner");
  }
  const std::scoped_lock lock(mutex_);
  if (!Holds(entry)) return NoSuchRig(name);
  if (!entry->worn.expired()) {
    return absl::FailedPreconditionError(name + " is in use by an avatar");
  }
  RETURN_IF_FAILED(store_.RemoveRig(name));
  entries_.erase(name);
  LogInfo("deleted " + name);
  return absl::OkStatus();
}

absl::StatusOr<v1::Rig> RigCatalog::Summary(const std::string& name) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Entry> entry, Find(name));
  return entry->summary;
}

absl::StatusOr<RigCatalog::Worn> RigCatalog::Wear(const std::string& name) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Entry> entry, Find(name));
  absl::StatusOr<std::shared_ptr<const Rig>> rig = Measured(*entry);
  const std::scoped_lock lock(mutex_);
  if (!Holds(entry)) return NoSuchRig(name);
  RETURN_IF_FAILED(rig);
  Worn worn = entry->worn.lock();
  if (!worn) entry->worn = worn = std::make_shared<const InUse>(*std::move(rig));
  return worn;
}

std::size_t RigCatalog::size() {
  const std::scoped_lock lock(mutex_);
  return entries_.size();
}

absl::StatusOr<std::shared_ptr<RigCatalog::Entry>> RigCatalog::Find(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(name);
  if (found != entries_.end()) return found->second;
  if (name.starts_with(RigName(""))) return NoSuchRig(name);
  return absl::InvalidArgumentError("'" + name + "' is not of the form rigs/{rig}");
}

bool RigCatalog::Holds(const std::shared_ptr<Entry>& entry) const {
  const auto found = entries_.find(entry->summary.name());
  return found != entries_.end() && found->second == entry;
}

absl::StatusOr<bool> RigCatalog::HasOrCanTake(const Caller& caller, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (entries_.contains(name)) return true;
  if (std::ssize(entries_) >= limits_.rigs) return PastLimit("rigs", limits_.rigs, "--max-rigs");
  const auto is_own = [&](const auto& entry) {
    return entry.second->summary.owner() == caller.user();
  };
  if (caller.is_guest() && std::ranges::count_if(entries_, is_own) >= limits_.guest_rigs) {
    return PastLimit("rigs for a guest", limits_.guest_rigs, "--max-guest-rigs");
  }
  return false;
}

absl::StatusOr<std::shared_ptr<const Rig>> RigCatalog::Measured(Entry& entry) {
  const std::scoped_lock lock(entry.measuring);
  if (entry.rig) return entry.rig;
  const v1::Rig& summary = entry.summary;
  Upload upload{.overrides = summary.overrides(), .is_skeleton = summary.format().empty()};
  for (std::int64_t part = 0; upload.content.size() < summary.size_bytes(); ++part) {
    ASSIGN_OR_RETURN(const std::string bytes, store_.ReadRigPart(summary.name(), part));
    if (bytes.empty()) break;
    upload.content += bytes;
  }
  if (Sha256Hex(upload.content) != summary.content_sha256()) {
    return store_.Damaged("the model of " + summary.name() + " does not match its hash");
  }
  ASSIGN_OR_RETURN(const Measurement measured, Measure(upload));
  return entry.rig = measured.rig;
}

}  // namespace sinew::server
