#include <memory>
#include <utility>

#include "base/status_macros.h"
#include "server/service/methods.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

constexpr std::int64_t kMaxDisplayNameBytes = 256;

// A caller's own rigs, and those worn in their rooms. Whoever knows a rig's id can wear it and then
// download it, so the ids of the rest are kept from them.
std::function<bool(const v1::Rig&)> RigsInSight(const Caller& caller, Daemon& daemon) {
  if (caller.MayEnter(kEveryRoom)) return [](const v1::Rig& /*rig*/) { return true; };
  return [user = caller.user(), worn = daemon.avatars.RigsWornInRoomsOf(caller)](
             const v1::Rig& rig) { return rig.owner() == user || worn.contains(rig.name()); };
}

// Gathers a model's chunks, which it only moves: copying them is the importer's work.
// NOLINTNEXTLINE(misc-multiple-inheritance): the second base only shares it.
class UploadCall final : public CallHandler, public std::enable_shared_from_this<UploadCall> {
 public:
  UploadCall(AdmissionPtr admission, Daemon& daemon)
      : admission_(std::move(admission)), daemon_(daemon) {}
  ~UploadCall() override { daemon_.uploads.GiveBack(admission_->caller, bytes_); }
  UploadCall(const UploadCall&) = delete;
  UploadCall& operator=(const UploadCall&) = delete;

  void OnMessage(std::string_view message) override {
    if (const absl::Status status = Take(message); !status.ok()) admission_->call->Finish(status);
  }

  void OnEndOfMessages() override {
    daemon_.importers.Post([self = shared_from_this()] { self->Register(); });
  }

  void OnClosed() override { is_closed_ = true; }

 private:
  absl::Status Take(std::string_view message) {
    v1::RegisterRigRequest request;
    RETURN_IF_FAILED(Parse(message, request));
    if (upload_.is_skeleton || (request.has_skeleton() && bytes_ > 0)) {
      return absl::InvalidArgumentError("a skeleton comes alone, in one request");
    }
    if (!std::exchange(has_started_, true)) RETURN_IF_FAILED(Start(request));
    upload_.is_skeleton = request.has_skeleton();
    std::string chunk = upload_.is_skeleton ? request.skeleton().SerializeAsString()
                                            : std::move(*request.mutable_chunk());
    if (bytes_ + std::ssize(chunk) > daemon_.limits.model_mib * kMib) {
      return PastLimit("MiB of model size", daemon_.limits.model_mib, "--max-model");
    }
    RETURN_IF_FAILED(daemon_.uploads.Take(admission_->caller, std::ssize(chunk)));
    bytes_ += std::ssize(chunk);
    // Tiny chunks are joined, or their overhead would be memory that no limit counts.
    if (chunks_.empty() || chunks_.back().size() >= kMaxChunkBytes / 16) {
      chunks_.push_back(std::move(chunk));
    } else {
      chunks_.back() += chunk;
    }
    return absl::OkStatus();
  }

  absl::Status Start(const v1::RegisterRigRequest& request) {
    if (std::ssize(request.display_name()) > kMaxDisplayNameBytes) {
      return PastLimit("bytes in a display name", kMaxDisplayNameBytes);
    }
    if (request.overrides().ByteSizeLong() > kMaxRecordBytes) {
      return PastLimit("bytes of overrides", kMaxRecordBytes);
    }
    upload_.display_name = request.display_name();
    upload_.overrides = request.overrides();
    return absl::OkStatus();
  }

  void Register() {
    if (is_closed_) return;
    if (bytes_ == 0) {
      admission_->call->Finish(absl::InvalidArgumentError("the model is empty"));
      return;
    }
    Upload upload = std::move(upload_);
    upload.content.reserve(bytes_);
    for (const std::string& chunk : std::exchange(chunks_, {})) upload.content += chunk;
    Respond(*admission_->call, daemon_.rigs.Register(admission_->caller, upload));
  }

  const AdmissionPtr admission_;
  Daemon& daemon_;
  Upload upload_;
  std::vector<std::string> chunks_;
  std::int64_t bytes_ = 0;
  bool has_started_ = false;
  std::atomic<bool> is_closed_ = false;
};

// Reads each part only when the one before has gone, so a slow reader holds one at a time.
// NOLINTNEXTLINE(misc-multiple-inheritance): the second base only shares it.
class DownloadCall final : public OneRequestCall,
                           public std::enable_shared_from_this<DownloadCall> {
 public:
  DownloadCall(AdmissionPtr admission, Daemon& daemon)
      : OneRequestCall(std::move(admission)), daemon_(daemon) {}

  void OnWritten() override { Post(&DownloadCall::SendNext); }

 private:
  void OnRequest(std::string request) override {
    Post([request = std::move(request)](DownloadCall& self) { return self.Start(request); });
  }

  void Post(std::function<absl::Status(DownloadCall&)> step) {
    daemon_.workers.Post([self = shared_from_this(), step = std::move(step)] {
      if (const absl::Status status = step(*self); !status.ok()) self->call().Finish(status);
    });
  }

  absl::Status Start(const std::string& bytes) {
    v1::DownloadRigRequest request;
    RETURN_IF_FAILED(Parse(bytes, request));
    ASSIGN_OR_RETURN(v1::Rig rig, daemon_.rigs.Summary(request.name()));
    if (!RigsInSight(caller(), daemon_)(rig)) {
      return absl::PermissionDeniedError(rig.name() + " is not worn in a room of the token");
    }
    rig_ = std::move(rig);
    return SendNext();
  }

  absl::Status SendNext() {
    const bool is_skeleton = rig_.format().empty();
    std::string content;
    while (read_bytes_ < rig_.size_bytes() && (content.empty() || is_skeleton)) {
      ASSIGN_OR_RETURN(const std::string part,
                       daemon_.store.ReadRigPart(rig_.name(), next_part_++));
      if (part.empty()) return absl::NotFoundError(rig_.name() + " was deleted");
      content += part;
      read_bytes_ += part.size();
    }
    if (content.empty()) {
      call().Finish(absl::OkStatus());
      return absl::OkStatus();
    }
    v1::DownloadRigResponse response;
    if (is_skeleton) {
      RETURN_IF_FAILED(Parse(content, *response.mutable_skeleton()));
    } else {
      response.set_chunk(std::move(content));
    }
    call().Write(response.SerializeAsString());
    return absl::OkStatus();
  }

  Daemon& daemon_;
  v1::Rig rig_;
  std::int64_t next_part_ = 0;
  std::uint64_t read_bytes_ = 0;
};

}  // namespace

void AddRigMethods(Daemon& daemon, Methods& methods) {
  RigCatalog& rigs = daemon.rigs;
  const std::vector<Scope> rig_readers = {Scope::kSubscribe, Scope::kPublish, Scope::kDownload};
  methods.AddStream("RegisterRig", {{Scope::kPublish}}, [&daemon](AdmissionPtr admission) {
    return std::make_shared<UploadCall>(std::move(admission), daemon);
  });
  methods.AddStream("DownloadRig", {{Scope::kDownload}}, [&daemon](AdmissionPtr admission) {
    return std::make_shared<DownloadCall>(std::move(admission), daemon);
  });
  methods.AddUnary<v1::LookUpRigRequest>(
      "LookUpRig", rig_readers,
      [&rigs](const Caller& /*caller*/, const auto& request) { return rigs.LookUp(request); });
  methods.AddUnary<v1::GetRigRequest>(
      "GetRig", rig_readers,
      [&rigs](const Caller& /*caller*/, const auto& request) { return rigs.Get(request.name()); });
  methods.AddUnary<v1::ListRigsRequest>(
      "ListRigs", rig_readers, [&daemon](const Caller& caller, const auto& request) {
        return daemon.rigs.List(request, RigsInSight(caller, daemon));
      });
  methods.AddUnary<v1::DeleteRigRequest>(
      "DeleteRig", {Scope::kPublish}, [&daemon](const Caller& caller, const auto& request) {
        RETURN_IF_FAILED(daemon.rigs.Delete(caller, request.name()));
        daemon.deletions.AddRig(caller, request.name());
        return absl::OkStatus();
      });
}

}  // namespace sinew::server
