#ifndef SINEW_FORMATS_RECORDING_RECORDING_H_
#define SINEW_FORMATS_RECORDING_RECORDING_H_

// Recordings are JSON Lines: v1::TrackingFrame for tracking, and v1::PoseUpdate for poses.

#include <absl/status/statusor.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/line_reader.h"
#include "base/output_file.h"
#include "formats/recording/json.h"

namespace sinew {

// Skips blank lines, unknown fields and a cut-off last line. Any other fault names its line.
class RecordingReader {
 public:
  static absl::StatusOr<RecordingReader> Open(const std::string& path);
  explicit RecordingReader(std::unique_ptr<LineReader> lines) : lines_(std::move(lines)) {}

  // False at the end of the recording.
  absl::StatusOr<bool> Next(google::protobuf::Message& message);

  // Such as "walk.jsonl: line 12", for the message last read.
  std::string place() const;
  std::int64_t line_number() const { return lines_->line_number(); }
  double progress() const { return lines_->progress(); }
  // What was skipped so far.
  std::vector<std::string> warnings() const;

 private:
  absl::StatusOr<bool> NextFilledLine(std::string& line);

  std::unique_ptr<LineReader> lines_;
  std::set<std::string> unknown_fields_;
  std::string cut_off_place_;
  bool read_any_ = false;
};

class RecordingWriter {
 public:
  static absl::StatusOr<RecordingWriter> Create(const std::string& path,
                                                Replacement replacement = {});

  absl::Status Write(const google::protobuf::Message& message);

  // Until the first commit the path is left as it was. A live recording commits as it goes.
  absl::Status Commit() { return file_->Commit(); }

 private:
  explicit RecordingWriter(std::unique_ptr<OutputFile> file) : file_(std::move(file)) {}

  std::unique_ptr<OutputFile> file_;
};

// A file that holds one message as JSON. Unknown fields are refused, as they are likely typing
// errors.
absl::Status ReadJsonFile(const std::string& path, google::protobuf::Message& message);

}  // namespace sinew

#endif  // SINEW_FORMATS_RECORDING_RECORDING_H_
