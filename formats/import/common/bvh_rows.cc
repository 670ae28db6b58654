#include "formats/import/common/bvh_rows.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/status_macros.h"

namespace sinew::import {
namespace {

// Exporters miscount, and recorders stop with their last rows unwritten. A file that lacks more
// than these rows, and one in 20 besides, is a failed copy.
constexpr std::size_t kMostRowsMiscounted = 5;
constexpr std::size_t kRowsPerMissingRow = 20;
// How many rows at the start may wait for a channel's first number.
constexpr std::size_t kMostRowsWaiting = 1000;

bool IsLost(float value) { return std::isnan(value); }

// Replaces a lost number by the channel's last one or, at the start, by its first.
class LostNumberFiller {
 public:
  LostNumberFiller(const BvhRowVisitor& visit, Bvh& bvh)
      : visit_(visit), bvh_(bvh), latest_(bvh.column_count, NAN) {}

  absl::Status Add(BvhRow row, std::int64_t line) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (IsLost(row[i])) {
        if (lost_++ == 0) first_line_ = line;
        continue;
      }
      if (IsLost(latest_[i])) {
        for (std::vector<float>& earlier : waiting_) earlier[i] = row[i];
      }
      latest_[i] = row[i];
    }
    waiting_.push_back(latest_);
    if (std::ranges::any_of(latest_, IsLost)) {
      return waiting_.size() < kMostRowsWaiting ? absl::OkStatus() : Finish();
    }
    for (const std::vector<float>& whole : waiting_) {
      if (bvh_.frame_count++ == 0) bvh_.first_row = whole;
      RETURN_IF_FAILED(visit_(whole));
    }
    waiting_.clear();
    return absl::OkStatus();
  }

  absl::Status Finish() {
    if (!waiting_.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("BVH line ", first_line_, ": column ",
                       1 + (std::ranges::find_if(latest_, IsLost) - latest_.begin()),
                       " has no number in its first ", waiting_.size(), " rows"));
    }
    if (lost_ > 0) {
      bvh_.warnings.push_back(absl::StrCat("line ", first_line_, " has a nan or inf (", lost_,
                                           " in all), so its channel keeps the value next to it"));
    }
    return absl::OkStatus();
  }

 private:
  const BvhRowVisitor& visit_;
  Bvh& bvh_;
  std::vector<float> latest_;
  std::vector<std::vector<float>> waiting_;
  std::size_t lost_ = 0;
  std::int64_t first_line_ = 0;
};

class BvhRowReader {
 public:
  BvhRowReader(BvhWords& words, const BvhRowVisitor& visit, Bvh& bvh)
      : words_(words), bvh_(bvh), filler_(visit, bvh) {}

  absl::Status Read() {
    while (!words_.Peek().empty()) {
      const std::size_t carried = numbers_.size();
      const std::int64_t line = words_.line_number();
      if (carried == 0) row_line_ = line;
      ReadLine();
      RETURN_IF_FAILED(words_.status());
      RETURN_IF_FAILED(CheckLength(carried));
      std::size_t used = 0;
      for (; used + bvh_.column_count <= numbers_.size(); used += bvh_.column_count) {
        RETURN_IF_FAILED(filler_.Add(BvhRow(numbers_).subspan(used, bvh_.column_count), line));
      }
      numbers_.erase(numbers_.begin(), numbers_.begin() + static_cast<std::ptrdiff_t>(used));
    }
    RETURN_IF_FAILED(words_.status());
    RETURN_IF_FAILED(filler_.Finish());
    return CheckCount();
  }

 private:
  void ReadLine() {
    for (absl::string_view word = words_.PeekInLine(); !word.empty(); word = words_.PeekInLine()) {
      if (const std::optional<float> value = words_.AcceptValue()) {
        numbers_.push_back(*value);
      } else if (word.find_first_not_of("+-.,eE0123456789") == absl::string_view::npos &&
                 word.find_last_of("+-.,eE") == word.size() - 1) {
        SkipCutNumber();
      } else {
        words_.Fail("a number");
      }
    }
  }

  // Such as "-" or "1e", which only the end of the file excuses.
  void SkipCutNumber() {
    const std::int64_t line = words_.line_number();
    words_.Skip();
    is_cut_ = true;
    if (words_.Peek().empty()) return;
    words_.Stop(
        absl::InvalidArgumentError(absl::StrCat("BVH line ", line, ": a number is cut off")));
  }

  // A row may take several lines, or a line hold several rows. But unless the text is wrapped with
  // no regard to rows, one that ends within a line would shift every number after it.
  absl::Status CheckLength(std::size_t carried) {
    const std::size_t columns = bvh_.column_count;
    if (numbers_.size() < columns || is_wrapped_) return absl::OkStatus();
    const std::size_t in_line = numbers_.size() - carried;
    if (numbers_.size() % columns == 0 && (carried == 0 || numbers_.size() == columns)) {
      ended_with_line_ = true;
      return absl::OkStatus();
    }
    is_wrapped_ = !ended_with_line_ && 2 * in_line <= columns;
    if (is_wrapped_) return absl::OkStatus();
    return absl::OutOfRangeError(absl::StrCat("BVH line ", row_line_, ": the row has ",
                                              carried > 0 ? carried : in_line,
                                              " numbers, but there are ", columns, " channels"));
  }

  absl::Status CheckCount() {
    const std::size_t stated = bvh_.stated_frames;
    const std::size_t found = bvh_.frame_count;
    const bool is_cut = is_cut_ || !numbers_.empty();
    const std::string counts =
        absl::StrCat("it states ", stated, " frames, but holds ", found, " whole rows");
    if (found + kMostRowsMiscounted + (stated / kRowsPerMissingRow) < stated ||
        (found == 0 && (is_cut || stated > 1))) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the BVH is truncated: ", counts, found > 0 ? "; to use those, correct 'Frames:'" : ""));
    }
    if (is_cut) {
      bvh_.warnings.push_back(absl::StrCat("line ", row_line_, " is cut off, and was skipped"));
    }
    // Exporters disagree on whether a first frame with the rest pose counts.
    if (found + 1 < stated || found > stated + 1) bvh_.warnings.push_back(counts);
    return absl::OkStatus();
  }

  BvhWords& words_;
  Bvh& bvh_;
  LostNumberFiller filler_;
  std::vector<float> numbers_;  // Read, but not yet part of a whole row.
  std::int64_t row_line_ = 0;   // Where they start.
  bool ended_with_line_ = false;
  bool is_wrapped_ = false;
  bool is_cut_ = false;
};

}  // namespace

absl::Status ReadBvhRows(BvhWords& words, const BvhRowVisitor& visit, Bvh& bvh) {
  return BvhRowReader(words, visit, bvh).Read();
}

}  // namespace sinew::import
