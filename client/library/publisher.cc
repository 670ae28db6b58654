#include "sinew/publisher.h"

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "base/status_macros.h"
#include "client/library/answer_clock.h"
#include "client/library/backoff.h"
#include "client/library/frame_queue.h"
#include "client/library/rig_fetcher.h"
#include "client/library/session.h"
#include "sinew/client.h"

namespace sinew {
namespace {

class StreamPublisher final : public Publisher {
 public:
  StreamPublisher(const Caller& caller, const PublisherOptions& options)
      : caller_(caller),
        options_(options),
        rigs_(caller),
        waiting_(options.keep_every_frame),
        thread_([this](const std::stop_token& stop) { Run(stop); }) {}

  void Send(std::string_view avatar, const v1::TrackingFrame& frame) override {
    v1::PublishTrackingRequest batch;
    v1::AvatarFrame& entry = *batch.add_frames();
    entry.set_avatar(std::string(avatar));
    *entry.mutable_frame() = frame;
    Send(std::move(batch));
  }

  void Send(v1::PublishTrackingRequest batch) override {
    const std::scoped_lock lock(mutex_);
    for (v1::AvatarFrame& entry : *batch.mutable_frames()) {
      entry.set_avatar(FullAvatarName(caller_.room, entry.avatar()));
      const bool unwanted = state_.ended || closing_ || taken_over_.contains(entry.avatar());
      if (!unwanted) avatars_.insert(entry.avatar());
      if (unwanted || waiting_.Push(std::move(entry))) ++state_.skipped_frames;
    }
    Flush();
  }

  PublisherState state() const override {
    const std::scoped_lock lock(mutex_);
    return state_;
  }

  absl::Status Close() override {
    std::unique_lock lock(mutex_);
    closing_ = true;
    Flush();
    changed_.notify_all();
    if (changed_.wait_for(lock, caller_.session->timeout(), [&] { return state_.ended; })) {
      return state_.error;
    }
    lock.unlock();
    thread_.request_stop();
    return absl::DeadlineExceededError("the daemon did not take the last frames in time");
  }

 private:
  // What lasts for one connection.
  struct Stream {
    Call* call = nullptr;
    AnswerClock answers;
    v1::PublishTrackingResponse counted;
    std::set<std::string> driven;  // The avatars that the daemon has let it drive.
    bool lost_any = false;
  };

  void Run(const std::stop_token& stop) {
    caller_.stop = stop;
    for (Backoff backoff; true;) {
      const std::string token = caller_.session->token();
      const absl::Status status = RunStream();
      std::unique_lock lock(mutex_);
      const Stream stream = std::exchange(stream_, {});
      const bool deleted = absl::IsNotFound(status) && !stream.driven.empty();
      if (deleted) ForgetAll(stream.driven);
      if (stream.counted.accepted_frames() > 0) backoff.Reset();
      state_.connected = false;
      state_.error = status;
      state_.ended = !options_.reconnect || deleted ||
                     !MayPass(status, token != caller_.session->token()) ||
                     changed_.wait_for(lock, stop, backoff.Next(), [&] { return closing_; }) ||
                     stop.stop_requested();
      changed_.notify_all();
      if (state_.ended) return;
    }
  }

  absl::Status RunStream() {
    std::unique_lock lock(mutex_);
    const std::vector<std::string> avatars(avatars_.begin(), avatars_.end());
    lock.unlock();
    if (std::exchange(connected_before_, true)) {
      RETURN_IF_FAILED(caller_.DeclareKept(avatars));
    }
    const std::unique_ptr<Call> call = caller_.Open("PublishTracking");
    lock.lock();
    stream_.call = call.get();
    SendBatch({});
    lock.unlock();

    v1::PublishTrackingResponse response;
    absl::Status status = caller_.Drive(*call, response, [&](Call::Event event) {
      const std::scoped_lock event_lock(mutex_);
      if (event == Call::Event::kMessage) OnResponse(response);
      Flush();
    });
    lock.lock();
    stream_.call = nullptr;
    if (status.ok() && !closing_) return absl::UnavailableError("the daemon ended the stream");
    return status;
  }

  // The rest is called with the mutex held.

  void Flush() {
    if (stream_.call == nullptr || !state_.connected || stream_.call->IsSending()) return;
    const bool held_back = !options_.keep_every_frame && !closing_ &&
                           stream_.answers.IsOverdue(AnswerClock::Clock::now());
    if (!waiting_.empty() && !held_back) SendBatch(waiting_.TakeBatch());
    if (closing_ && waiting_.empty()) stream_.call->CloseSend();
  }

  void SendBatch(v1::PublishTrackingRequest batch) {
    batch.set_acknowledge(stream_.answers.OnSent(AnswerClock::Clock::now()));
    state_.sent_frames += batch.frames_size();
    stream_.call->Send(batch);
  }

  void OnResponse(const v1::PublishTrackingResponse& response) {
    stream_.answers.OnAnswer(response.batches(), AnswerClock::Clock::now());
    state_.connected = true;
    state_.accepted_frames += response.accepted_frames() - stream_.counted.accepted_frames();
    state_.rejected_frames += response.rejected_frames() - stream_.counted.rejected_frames();
    if (!response.last_rejection().empty()) state_.last_rejection = response.last_rejection();
    stream_.counted = response;

    for (const v1::Avatar& avatar : response.avatars()) {
      stream_.driven.insert(avatar.name());
      caller_.session->kept().Replace(avatar);
      if (options_.reconnect) rigs_.Want(avatar.rig());
    }
    for (const v1::LostAvatar& lost : response.lost()) OnLost(lost);
    // A missing avatar stays the error from one attempt to the next, until a frame gets through.
    const bool cured = response.accepted_frames() > 0 || !absl::IsNotFound(state_.error);
    if (cured && !stream_.lost_any) state_.error = absl::OkStatus();
  }

  void OnLost(const v1::LostAvatar& lost) {
    stream_.lost_any = true;
    state_.error = absl::Status(static_cast<absl::StatusCode>(lost.code()), lost.reason());
    if (absl::IsAborted(state_.error)) {
      taken_over_.insert(lost.avatar());
      avatars_.erase(lost.avatar());
    } else if (absl::IsNotFound(state_.error) && stream_.driven.contains(lost.avatar())) {
      ForgetAll({lost.avatar()});
    }
  }

  // An avatar that somebody deleted must not come back with the next connection.
  void ForgetAll(const std::set<std::string>& deleted) {
    for (const std::string& name : deleted) {
      if (avatars_.erase(name) > 0) caller_.session->kept().ForgetAvatar(name);
    }
  }

  Caller caller_;
  const PublisherOptions options_;
  RigFetcher rigs_;
  bool connected_before_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  PublisherState state_;
  FrameQueue waiting_;
  Stream stream_;
  std::set<std::string> avatars_;
  std::set<std::string> taken_over_;
  bool closing_ = false;

  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Publisher> Client::Publish(const PublisherOptions& options) const {
  return std::make_unique<StreamPublisher>(caller(), options);
}

}  // namespace sinew
