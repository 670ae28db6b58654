#include <memory>
#include <optional>
#include <utility>

#include "base/status_macros.h"
#include "server/service/methods.h"
#include "server/service/rig_calls.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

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
    ASSIGN_OR_RETURN(rig_, daemon_.rigs.ForDownload(caller(), request.name(),
                                                    daemon_.avatars.WearersInRoomsOf(caller())));
    reader_ = std::make_unique<ModelReader>(daemon_.store.models().Open(rig_));
    return SendNext();
  }

  absl::Status SendNext() {
    if (reader_->is_done()) {
      call().Finish(absl::OkStatus());
      return absl::OkStatus();
    }
    const bool is_skeleton = rig_.format().empty();
    absl::StatusOr<std::string> part =
        is_skeleton ? reader_->Read() : reader_->Read(kMaxChunkBytes);
    if (!part.ok()) return daemon_.rigs.NoteReadFailure(rig_, part.status());
    v1::DownloadRigResponse response;
    if (is_skeleton) {
      RETURN_IF_FAILED(Parse(*part, *response.mutable_skeleton()));
    } else {
      response.set_chunk(*std::move(part));
    }
    call().Write(response.SerializeAsString());
    return absl::OkStatus();
  }

  Daemon& daemon_;
  v1::Rig rig_;
  std::unique_ptr<ModelReader> reader_;
};

}  // namespace

std::shared_ptr<CallHandler> HandleDownloadRig(AdmissionPtr admission, Daemon& daemon) {
  return std::make_shared<DownloadCall>(std::move(admission), daemon);
}

}  // namespace sinew::server
