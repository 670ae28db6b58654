#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/status_macros.h"
#include "base/text.h"
#include "formats/import/common/bvh.h"
#include "formats/import/common/content.h"

namespace sinew::import {
namespace {

constexpr double kLargestBvhNumber = 1e9;
constexpr std::size_t kMaxChannelsPerJoint = 9;
constexpr std::size_t kQuotedBytes = 40;

// Reads word by word, and keeps the first fault with its line.
class BvhParser {
 public:
  BvhParser(absl::string_view text, const ImportLimits& limits)
      : text_(text), rest_(text), limits_(limits) {}

  absl::StatusOr<Bvh> Parse() && {
    Expect("HIERARCHY");
    while (Accept("ROOT")) ReadTree();
    if (bvh_.joints.empty()) Fail("ROOT");
    if (!Peek().empty()) ReadMotion();
    RETURN_IF_FAILED(status_);
    return std::move(bvh_);
  }

 private:
  // Empty at the end of the text and after a fault. A colon separates like a space.
  absl::string_view Peek() {
    if (!status_.ok()) return {};
    const auto separates = [](unsigned char letter) { return letter <= ' ' || letter == ':'; };
    while (!rest_.empty() && separates(rest_.front())) rest_.remove_prefix(1);
    if (absl::StartsWith(rest_, "{") || absl::StartsWith(rest_, "}")) return rest_.substr(0, 1);
    std::size_t size = 0;
    while (size < rest_.size() && !separates(rest_[size]) && rest_[size] != '{' &&
           rest_[size] != '}') {
      ++size;
    }
    return rest_.substr(0, size);
  }

  bool Accept(absl::string_view word) {
    if (!absl::EqualsIgnoreCase(Peek(), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void Expect(absl::string_view word) {
    if (!Accept(word)) Fail(word);
  }

  void Fail(absl::string_view expected) {
    if (!status_.ok()) return;
    const std::string found(Peek().substr(0, kQuotedBytes));
    const absl::string_view read = text_.substr(0, text_.size() - rest_.size());
    const auto line = 1 + std::max(std::ranges::count(read, '\n'), std::ranges::count(read, '\r'));
    status_ = absl::InvalidArgumentError(absl::StrCat("BVH line ", line, ": expected ", expected,
                                                      found.size() >= rest_.size()
                                                          ? ", but the file is truncated"
                                                          : ", not '" + ToValidUtf8(found) + "'"));
  }

  double Number() {
    const absl::string_view word = Peek();
    double value = 0;
    bool parsed = absl::SimpleAtod(word, &value);
    if (!parsed) {  // Exporters that follow the user's locale write a decimal comma.
      std::string with_point(word);
      std::ranges::replace(with_point, ',', '.');
      parsed = absl::SimpleAtod(with_point, &value);
    }
    if (!parsed || !(std::abs(value) <= kLargestBvhNumber)) {
      Fail("a number");
      return 0;
    }
    rest_.remove_prefix(word.size());
    return value;
  }

  std::size_t Count(std::size_t most) {
    const absl::string_view word = Peek();
    std::size_t count = 0;
    if (!absl::SimpleAtoi(word, &count) || count > most) {
      Fail(absl::StrCat("a count of at most ", most));
      return 0;
    }
    rest_.remove_prefix(word.size());
    return count;
  }

  // Names may hold spaces and colons.
  std::string Name() {
    const absl::string_view name = rest_.substr(0, rest_.find_first_of("{\r\n"));
    rest_.remove_prefix(name.size());
    return ToValidUtf8(std::string(absl::StripAsciiWhitespace(name)));
  }

  void OpenJoint(std::string name) {
    if (name.size() > limits_.max_name_bytes) {
      status_.Update(PastLimit("bytes in a name", limits_.max_name_bytes));
    }
    if (bvh_.joints.size() >= limits_.max_nodes) {
      status_.Update(PastLimit("nodes", limits_.max_nodes));
    }
    if (open_.size() >= limits_.max_depth) {
      status_.Update(PastLimit("levels of nesting", limits_.max_depth));
    }
    bvh_.joints.push_back({.name = std::move(name), .parent = open_.empty() ? -1 : open_.back()});
    open_.push_back(static_cast<int>(bvh_.joints.size()) - 1);
    Expect("{");
  }

  std::optional<BvhChannel> Channel() {
    using Kind = BvhChannel::Kind;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, static_cast<char>('X' + axis));
      if (Accept(letter + "rotation")) return BvhChannel{Kind::kRotation, axis};
      if (Accept(letter + "position")) return BvhChannel{Kind::kPosition, axis};
      if (Accept(letter + "scale")) return BvhChannel{Kind::kScale, axis};
    }
    Fail("a channel such as Xrotation");
    return std::nullopt;
  }

  void ReadChannels(BvhJoint& joint) {
    joint.first_column = bvh_.column_count;
    for (std::size_t left = Count(kMaxChannelsPerJoint); left > 0; --left) {
      if (const auto channel = Channel()) joint.channels.push_back(*channel);
    }
    bvh_.column_count += joint.channels.size();
  }

  void ReadTree() {
    OpenJoint(Name());
    while (status_.ok() && !open_.empty()) {
      BvhJoint& joint = bvh_.joints[open_.back()];
      if (Accept("OFFSET")) {
        for (int axis = 0; axis < 3; ++axis) joint.offset[axis] = static_cast<float>(Number());
      } else if (joint.channels.empty() && Accept("CHANNELS")) {
        ReadChannels(joint);
      } else if (Accept("JOINT")) {
        OpenJoint(Name());
      } else if (Accept("End")) {
        Name();
        OpenJoint(joint.name + ".end");
      } else if (Accept("}")) {
        open_.pop_back();
      } else {
        Fail("OFFSET, CHANNELS, JOINT, End Site or }");
      }
    }
  }

  void ReadMotion() {
    Expect("MOTION");
    Expect("Frames");
    const std::size_t stated = Count(limits_.max_bytes);
    Expect("Frame");
    Expect("Time");
    bvh_.frame_seconds = Number();
    while (!Peek().empty()) bvh_.values.push_back(static_cast<float>(Number()));
    if (!status_.ok() || bvh_.column_count == 0) return;
    bvh_.frame_count = bvh_.values.size() / bvh_.column_count;
    // Exporters commonly miscount by one; more than that, or a part of a row, is lost data.
    if (bvh_.values.size() % bvh_.column_count != 0 || bvh_.frame_count + 1 < stated) {
      status_ = absl::InvalidArgumentError(
          absl::StrCat("the BVH is truncated or damaged: it states ", stated, " frames of ",
                       bvh_.column_count, " numbers, but holds ", bvh_.values.size(), " numbers"));
    }
  }

  absl::string_view text_;
  absl::string_view rest_;
  ImportLimits limits_;
  absl::Status status_;
  Bvh bvh_;
  std::vector<int> open_;
};

// Below the root, position channels that start near zero cannot be meant as the bone itself.
void FindAddedOffsets(Bvh& bvh) {
  if (bvh.frame_count == 0) return;
  for (BvhJoint& joint : bvh.joints) {
    const float moved = glm::length(bvh.ParentFromJoint(joint, 0).position);
    joint.adds_offset = joint.parent >= 0 && moved < 0.25F * glm::length(joint.offset);
  }
}

}  // namespace

absl::StatusOr<Bvh> ParseBvh(std::string_view bytes, const ImportLimits& limits) {
  absl::StatusOr<std::string> unpacked;
  if (IsXz(bytes)) {
    unpacked = DecompressXz(bytes, limits.max_bytes);
    RETURN_IF_FAILED(unpacked);
    bytes = *unpacked;
  }
  // Text that has passed through a web page may have no-break spaces.
  const std::string text = absl::StrReplaceAll(DecodeText(bytes), {{"\xC2\xA0", " "}});
  absl::StatusOr<Bvh> bvh = BvhParser(text, limits).Parse();
  if (bvh.ok()) FindAddedOffsets(*bvh);
  return bvh;
}

}  // namespace sinew::import
