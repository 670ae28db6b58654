#include "formats/recording/recording.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/message.h>

#include <string_view>

#include "base/status_macros.h"

namespace sinew {
namespace {

// After a crash a file may end in zeros, and old editors end one with Ctrl-Z.
constexpr std::string_view kBlanks(" \t\f\v\x1A\0", 6);

absl::Status FaultAt(const std::string& place, const absl::Status& fault) {
  return absl::InvalidArgumentError(absl::StrCat(place, ": ", fault.message()));
}

}  // namespace

absl::StatusOr<RecordingReader> RecordingReader::Open(const std::string& path) {
  ASSIGN_OR_RETURN(auto lines, LineReader::Open(path));
  return RecordingReader(std::move(lines));
}

absl::StatusOr<bool> RecordingReader::NextFilledLine(std::string& line) {
  while (true) {
    absl::StatusOr<bool> more = lines_->Next(line);
    if (!more.ok() || !*more) return more;
    line.erase(line.find_last_not_of(kBlanks) + 1);
    if (!line.empty()) return true;
  }
}

absl::StatusOr<bool> RecordingReader::Next(google::protobuf::Message& message) {
  std::string line;
  if (absl::StatusOr<bool> more = NextFilledLine(line); !more.ok() || !*more) return more;
  const bool opens_object = line[line.find_first_not_of(kBlanks)] == '{';
  const absl::Status parsed = FromJson(std::move(line), message, &unknown_fields_);
  if (!parsed.ok()) {
    const std::string faulty_place = place();
    std::string following;
    const bool cut_off = absl::IsDataLoss(parsed) && opens_object && read_any_ &&
                         !NextFilledLine(following).value_or(true);
    if (!read_any_ && (absl::IsDataLoss(parsed) || !opens_object)) {
      return absl::InvalidArgumentError(absl::StrCat(faulty_place, ": ", parsed.message(),
                                                     " (a recording has one object on each line)"));
    }
    if (!cut_off) return FaultAt(faulty_place, parsed);
    cut_off_place_ = faulty_place;
    return false;
  }
  if (!read_any_ && !unknown_fields_.empty() && message.ByteSizeLong() == 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        place(), ": this is another kind of file: there is no ", *unknown_fields_.begin()));
  }
  read_any_ = true;
  return true;
}

std::string RecordingReader::place() const {
  return absl::StrCat(lines_->path(), ": line ", lines_->line_number());
}

std::vector<std::string> RecordingReader::warnings() const {
  std::vector<std::string> warnings;
  warnings.reserve(unknown_fields_.size() + 1);
  for (const std::string& field : unknown_fields_) {
    warnings.push_back(absl::StrCat(lines_->path(), ": skipped the unknown field ", field));
  }
  if (!cut_off_place_.empty()) warnings.push_back(cut_off_place_ + " is cut off, and was skipped");
  return warnings;
}

absl::StatusOr<RecordingWriter> RecordingWriter::Create(const std::string& path,
                                                        Replacement replacement) {
  ASSIGN_OR_RETURN(auto file, OutputFile::Create(path, std::move(replacement)));
  return RecordingWriter(std::move(file));
}

absl::Status RecordingWriter::Write(const google::protobuf::Message& message) {
  return file_->Write(ToJson(message) + '\n');
}

absl::Status ReadJsonFile(const std::string& path, google::protobuf::Message& message) {
  ASSIGN_OR_RETURN(std::string text, ReadTextFile(path));
  const absl::Status parsed = FromJson(std::move(text), message);
  return parsed.ok() ? parsed : FaultAt(path, parsed);
}

}  // namespace sinew
