#include "server/streams/puppet.h"

#include <limits>
#include <utility>

#include "server/base/messages.h"
#include "sinew/convert_geometry.h"

namespace sinew::server {

Puppet::Puppet(AvatarChange first)
    : record_(std::move(first.record)), driver_(std::move(first.driver)) {
  driver_->Rest();
}

bool Puppet::Change(AvatarChange change) {
  if (waiting_change_) {
    change.changes_layout |= waiting_change_->changes_layout;
    if (!change.driver) change.driver = std::move(waiting_change_->driver);
  }
  waiting_change_ = std::move(change);
  if (is_tracked_) return false;
  Advance(0);
  return true;
}

const char* Puppet::Follow(const v1::TrackingFrame& frame) {
  if (publisher_time_ns_ && frame.time_ns() < *publisher_time_ns_) {
    return Describe(FrameFault::kTimeRunsBackwards);
  }
  // After a pause, the frames made here may have run past the publisher's time.
  if (!is_tracked_ && has_solved_ && frame.time_ns() < driver_->pose().time_ns) {
    driver_->solver().StartEpoch();
  }
  const std::uint64_t layout_before = layout_version_;
  ApplyChange();
  if (const FrameFault fault = driver_->Solve(frame); fault != FrameFault::kNone) {
    if (layout_version_ != layout_before) Advance(0);
    return Describe(fault);
  }
  publisher_time_ns_ = frame.time_ns();
  is_tracked_ = has_solved_ = true;
  return nullptr;
}

void Puppet::StartEpoch() {
  driver_->solver().StartEpoch();
  publisher_time_ns_.reset();
}

void Puppet::LoseTracking() { owes_frame_ |= std::exchange(is_tracked_, false); }

bool Puppet::NeedsFrames() const {
  return !is_tracked_ && has_solved_ && (owes_frame_ || driver_->solver().IsSettling());
}

void Puppet::Advance(std::int64_t step_ns) {
  ApplyChange();
  owes_frame_ = false;
  if (has_solved_) {
    const TrackingFrame& last = driver_->tracking();
    Scratch<v1::TrackingFrame> frame;
    frame->set_time_ns(std::min(last.time_ns, std::numeric_limits<std::int64_t>::max() - step_ns) +
                       step_ns);
    frame->set_recentre_count(last.recentre_count);
    if (last.game.origin) ToProto(*last.game.origin, *frame->mutable_origin());
    has_solved_ = driver_->Solve(*frame) == FrameFault::kNone;
  }
  if (!has_solved_) driver_->Rest();
}

void Puppet::ApplyChange() {
  if (!waiting_change_) return;
  if (waiting_change_->driver) {
    driver_ = std::move(waiting_change_->driver);
    has_solved_ = false;
  }
  record_ = std::move(waiting_change_->record);
  // A driver of the same rig has accepted this record.
  driver_->Configure(*record_).IgnoreError();
  if (waiting_change_->changes_layout) ++layout_version_;
  waiting_change_.reset();
}

}  // namespace sinew::server
