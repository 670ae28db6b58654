#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "server/service/methods.h"
#include "server/streams/room.h"
#include "sinew/calibrate.h"
#include "sinew/convert_avatar.h"

namespace sinew::server {
namespace {

constexpr float kMaxCountdownSeconds = 600;
constexpr std::uint64_t kCaptureNs = 500 * kMillisecondNs;
constexpr std::size_t kMaxCapturedFrames = 128;
constexpr std::int64_t kCheckIntervalNs = 100 * kMillisecondNs;

TypedSizes TypedSizesOf(const v1::CalibrateAvatarRequest& request) {
  TypedSizes typed;
  if (request.has_eye_height()) typed.eye_height = request.eye_height();
  if (request.has_wrist_span()) typed.wrist_span = request.wrist_span();
  if (request.has_floor_height()) typed.floor_height = request.floor_height();
  return typed;
}

absl::Status ApplyTyped(const TypedSizes& typed, v1::Calibration& calibration) {
  if (!typed.eye_height && !typed.wrist_span && !typed.floor_height) {
    return absl::InvalidArgumentError("the request holds neither t_pose nor a typed value");
  }
  if (typed.eye_height) calibration.set_eye_height(*typed.eye_height);
  if (typed.wrist_span) calibration.set_wrist_span(*typed.wrist_span);
  if (typed.floor_height) calibration.set_floor_height(*typed.floor_height);
  return absl::OkStatus();
}

bool HoldsBothTriggers(const TrackingFrame& frame) {
  return std::ranges::all_of(frame.hands,
                             [](const HandTracking& hand) { return hand.trigger > 0.5F; });
}

// Waits in the avatar's room for half a second of frames, so that no worker is held meanwhile.
// The room's lock guards the capture.
// NOLINTNEXTLINE(misc-multiple-inheritance): the other bases only notify and share it.
class CalibrateCall final : public OneRequestCall,
                            public TrackingObserver,
                            public std::enable_shared_from_this<CalibrateCall> {
 public:
  CalibrateCall(AdmissionPtr admission, Daemon& daemon)
      : OneRequestCall(std::move(admission)), daemon_(daemon) {}

  void OnTracking(const TrackingFrame& frame, std::int64_t now_ns) override {
    if (is_captured_ || now_ns < start_ns_) return;
    if (request_.t_pose().await_triggers() && !HoldsBothTriggers(frame)) {
      frames_.clear();
      return;
    }
    frames_.push_back(frame);
    const std::uint64_t span_ns = static_cast<std::uint64_t>(frame.time_ns) -
                                  static_cast<std::uint64_t>(frames_.front().time_ns);
    if (span_ns < kCaptureNs && frames_.size() < kMaxCapturedFrames) return;
    is_captured_ = true;
    daemon_.workers.Post([self = shared_from_this()] {
      self->Commit([&](v1::Avatar& avatar) { return self->ApplyCapture(avatar); });
    });
  }

 private:
  void OnRequest(std::string request) override {
    daemon_.workers.Post([self = shared_from_this(), request = std::move(request)] {
      if (const absl::Status status = self->Start(request); !status.ok())
        self->call().Finish(status);
    });
  }

  absl::Status Start(const std::string& bytes) {
    RETURN_IF_FAILED(Parse(bytes, request_));
    if (const std::optional<Reply> earlier =
            daemon_.replies.Earlier(caller(), request_.attempt())) {
      Respond(call(), *earlier);
      return absl::OkStatus();
    }
    if (!request_.has_t_pose()) {
      Commit([&](v1::Avatar& avatar) {
        return ApplyTyped(TypedSizesOf(request_), *avatar.mutable_calibration());
      });
      return absl::OkStatus();
    }
    const float countdown = request_.t_pose().countdown_seconds();
    if (std::isnan(countdown) || countdown < 0 || countdown > kMaxCountdownSeconds) {
      return absl::InvalidArgumentError("countdown_seconds is not between 0 and 600");
    }
    ASSIGN_OR_RETURN(room_, daemon_.avatars.RoomOf(caller(), request_.name()));
    const Room::Access room(*room_);
    start_ns_ = MonotonicNs() + ToNs(countdown);
    if (LiveAvatar* avatar = room->Find(request_.name())) avatar->Observe(weak_from_this());
    CheckOn(*room_);
    return absl::OkStatus();
  }

  // Ends a wait that no frame would end.
  void CheckOn(Room& room) {
    if (is_captured_) return;
    const LiveAvatar* avatar = room.Find(request_.name());
    const std::int64_t now_ns = MonotonicNs();
    if (!avatar || !avatar->IsObservedBy(*this)) {
      call().Finish(absl::NotFoundError(request_.name() + " was deleted"));
    } else if (now_ns >= start_ns_ && !request_.t_pose().await_triggers() &&
               !avatar->motion().is_tracked()) {
      call().Finish(absl::FailedPreconditionError("no tracking arrives for " + request_.name() +
                                                  ", so there is no T-pose to measure"));
    } else {
      room.At(now_ns + kCheckIntervalNs, [weak = weak_from_this()](Room& later) {
        if (const auto self = weak.lock()) self->CheckOn(later);
      });
    }
  }

  absl::Status ApplyCapture(v1::Avatar& avatar) const {
    ASSIGN_OR_RETURN(const RigCatalog::Worn rig, daemon_.rigs.Wear(avatar.rig()));
    ASSIGN_OR_RETURN(const AvatarConfig config, ConfigFromProto(avatar));
    ASSIGN_OR_RETURN(const Calibration calibration,
                     CalibrateFromTPose(frames_, *rig->rig, config, TypedSizesOf(request_)));
    ToProto(calibration, *avatar.mutable_calibration());
    return absl::OkStatus();
  }

  void Commit(const AvatarRegistry::Edit& edit) {
    Respond(call(), daemon_.replies.Once(caller(), request_.attempt(), [&] {
      return ToReply(daemon_.avatars.Change(caller(), request_.name(), edit));
    }));
  }

  Daemon& daemon_;
  v1::CalibrateAvatarRequest request_;
  std::shared_ptr<Room> room_;  // Its timers must outlast its last avatar.
  std::int64_t start_ns_ = 0;
  std::vector<TrackingFrame> frames_;
  bool is_captured_ = false;
};

}  // namespace

void AddCalibrateMethod(Daemon& daemon, Methods& methods) {
  methods.AddStream("CalibrateAvatar", {{Scope::kPublish}, true},
                    [&daemon](AdmissionPtr admission) {
                      return std::make_shared<CalibrateCall>(std::move(admission), daemon);
                    });
}

}  // namespace sinew::server
