#include "xr_bridge/sampler/head_sampler.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace sinew::xr {

HeadSampler::HeadSampler(const Api& api, XrSession session, float eye_height)
    : api_(api), session_(session), view_(NewSpace(XR_REFERENCE_SPACE_TYPE_VIEW, 0)) {
  const auto enumerate = api.Find<PFN_xrEnumerateReferenceSpaces>("xrEnumerateReferenceSpaces");
  const std::vector<XrReferenceSpaceType> offered = Enumerate(
      XR_REFERENCE_SPACE_TYPE_VIEW, [&](auto... list) { return enumerate(session, list...); });
  for (Base& base : bases_) {
    if (std::ranges::find(offered, base.type) == offered.end()) continue;
    // A validation layer older than LOCAL_FLOOR reports it as an error, so it is made on demand.
    if (base.type == kLocalFloorSpace) {
      can_make_local_floor_ = true;
    } else {
      base.space =
          NewSpace(base.type, base.type == XR_REFERENCE_SPACE_TYPE_LOCAL ? -eye_height : 0);
    }
  }
}

XrSpace HeadSampler::NewSpace(XrReferenceSpaceType type, float height) const {
  XrReferenceSpaceCreateInfo info{XR_TYPE_REFERENCE_SPACE_CREATE_INFO, nullptr, type,
                                  kIdentityPose};
  info.poseInReferenceSpace.position.y = height;
  XrSpace space = XR_NULL_HANDLE;
  const auto create = api_.Find<PFN_xrCreateReferenceSpace>("xrCreateReferenceSpace");
  return XR_SUCCEEDED(create(session_, &info, &space)) ? space : XR_NULL_HANDLE;
}

void HeadSampler::OnSpaceChange(const XrEventDataReferenceSpaceChangePending& change) {
  for (Base& base : bases_) {
    if (base.type == change.referenceSpaceType) base.changes_at = change.changeTime;
  }
}

XrSpace HeadSampler::Fill(XrTime time, Sample& sample) {
  std::size_t chosen = current_;
  for (std::size_t index = 0; index < bases_.size() && !sample.head; ++index) {
    Base& base = bases_[index];
    if (base.type == kLocalFloorSpace && std::exchange(can_make_local_floor_, false)) {
      base.space = NewSpace(base.type, 0);
    }
    sample.head = api_.Locate(view_, base.space, time);
    if (sample.head) chosen = index;
  }
  while (bases_[chosen].space == XR_NULL_HANDLE && chosen + 1 < bases_.size()) ++chosen;
  CountRecentres(time, chosen);
  has_seen_head_ |= sample.head.has_value();
  sample.space = static_cast<BaseSpace>(chosen);
  sample.origin_id = origin_id_;
  return bases_[chosen].space;
}

void HeadSampler::CountRecentres(XrTime time, std::size_t chosen) {
  bool moved = chosen != current_ && has_seen_head_;
  current_ = chosen;
  for (Base& base : bases_) {
    XrTime pending = base.changes_at;
    const bool due = time >= pending && base.changes_at.compare_exchange_strong(pending, kNever);
    moved |= due && &base == &bases_[chosen];
  }
  if (moved) ++origin_id_;
}

}  // namespace sinew::xr
