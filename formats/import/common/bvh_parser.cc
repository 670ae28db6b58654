#include <optional>

#include "base/status_macros.h"
#include "formats/import/common/bvh.h"
#include "formats/import/common/bvh_rows.h"
#include "formats/import/common/bvh_words.h"
#include "formats/import/common/content.h"

namespace sinew::import {
namespace {

constexpr std::size_t kMaxChannelsPerJoint = 9;

// Reads all that comes before the rows.
class BvhHeaderParser {
 public:
  BvhHeaderParser(BvhWords& words, const ImportLimits& limits, Bvh& bvh)
      : words_(words), limits_(limits), bvh_(bvh) {}

  void Parse() {
    words_.Expect("HIERARCHY");
    while (words_.Accept("ROOT")) ReadTree();
    if (bvh_.joints.empty()) words_.Fail("ROOT");
    if (words_.Peek().empty()) return;
    words_.Expect("MOTION");
    words_.Expect("Frames");
    bvh_.stated_frames = words_.Count(limits_.max_bytes);
    words_.Expect("Frame");
    words_.Expect("Time");
    bvh_.frame_seconds = words_.Number();
  }

 private:
  void OpenJoint(std::string name) {
    if (name.size() > limits_.max_name_bytes) {
      words_.Stop(PastLimit("bytes in a name", limits_.max_name_bytes));
    }
    if (bvh_.joints.size() >= limits_.max_nodes) {
      words_.Stop(PastLimit("nodes", limits_.max_nodes));
    }
    if (open_.size() >= limits_.max_depth) {
      words_.Stop(PastLimit("levels of nesting", limits_.max_depth));
    }
    bvh_.joints.push_back({.name = std::move(name), .parent = open_.empty() ? -1 : open_.back()});
    open_.push_back(static_cast<int>(bvh_.joints.size()) - 1);
    words_.Expect("{");
  }

  std::optional<BvhChannel> Channel() {
    using Kind = BvhChannel::Kind;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, static_cast<char>('X' + axis));
      if (words_.Accept(letter + "rotation")) return BvhChannel{Kind::kRotation, axis};
      if (words_.Accept(letter + "position")) return BvhChannel{Kind::kPosition, axis};
      if (words_.Accept(letter + "scale")) return BvhChannel{Kind::kScale, axis};
    }
    words_.Fail("a channel such as Xrotation");
    return std::nullopt;
  }

  void ReadChannels(BvhJoint& joint) {
    joint.first_column = bvh_.column_count;
    for (std::size_t left = words_.Count(kMaxChannelsPerJoint); left > 0; --left) {
      if (const auto channel = Channel()) joint.channels.push_back(*channel);
    }
    bvh_.column_count += joint.channels.size();
  }

  void ReadTree() {
    OpenJoint(words_.Name());
    while (words_.status().ok() && !open_.empty()) {
      BvhJoint& joint = bvh_.joints[open_.back()];
      if (words_.Accept("OFFSET")) {
        for (int axis = 0; axis < 3; ++axis)
          joint.offset[axis] = static_cast<float>(words_.Number());
      } else if (joint.channels.empty() && words_.Accept("CHANNELS")) {
        ReadChannels(joint);
      } else if (words_.Accept("JOINT")) {
        OpenJoint(words_.Name());
      } else if (words_.Accept("End")) {
        words_.Name();
        OpenJoint(joint.name + ".end");
      } else if (words_.Accept("}")) {
        open_.pop_back();
      } else {
        words_.Fail("OFFSET, CHANNELS, JOINT, End Site or }");
      }
    }
  }

  BvhWords& words_;
  ImportLimits limits_;
  Bvh& bvh_;
  std::vector<int> open_;
};

// Below the root, position channels that start near zero cannot be meant as the bone itself.
void FindAddedOffsets(Bvh& bvh) {
  if (bvh.frame_count == 0) return;
  for (BvhJoint& joint : bvh.joints) {
    const float moved = glm::length(ParentFromJoint(joint, bvh.first_row).position);
    joint.adds_offset = joint.parent >= 0 && moved < 0.25F * glm::length(joint.offset);
  }
}

}  // namespace

absl::Status ParseBvh(LineReader& lines, const ImportLimits& limits, const BvhRowVisitor& visit,
                      Bvh& bvh) {
  BvhWords words(lines);
  BvhHeaderParser(words, limits, bvh).Parse();
  RETURN_IF_FAILED(words.status());
  if (bvh.column_count == 0) return absl::OkStatus();
  absl::Status status = ReadBvhRows(words, visit, bvh);
  FindAddedOffsets(bvh);
  return status;
}

}  // namespace sinew::import
