// An avatar's state and its frames, from the wire through the solver to what subscribers get.
// The input is two bytes for the size of an Avatar, the Avatar, and a PublishTrackingRequest.

#include <algorithm>
#include <cmath>

#include "sinew/avatar_driver.h"
#include "sinew/v1/avatar.pb.h"
#include "sinew/v1/stream.pb.h"
#include "tests/fuzz/fuzzer.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

void RequireFinite(const Message& whole) {
  std::vector<const Message*> waiting = {&whole};
  while (!waiting.empty()) {
    const Message& message = *waiting.back();
    waiting.pop_back();
    const google::protobuf::Reflection& access = *message.GetReflection();
    std::vector<const FieldDescriptor*> fields;
    access.ListFields(message, &fields);
    for (const FieldDescriptor* field : fields) {
      const bool many = field->is_repeated();
      for (int i = 0; i < (many ? access.FieldSize(message, field) : 1); ++i) {
        if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
          waiting.push_back(many ? &access.GetRepeatedMessage(message, field, i)
                                 : &access.GetMessage(message, field));
        } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_FLOAT) {
          Require(std::isfinite(many ? access.GetRepeatedFloat(message, field, i)
                                     : access.GetFloat(message, field)),
                  field->full_name().c_str());
        }
      }
    }
  }
}

}  // namespace

void TryInput(std::string_view bytes) {
  static const auto kRig = Rig::Create(MakeMannequin({.twist_bones = true})).value();
  const google::protobuf::LogSilencer quiet;
  if (bytes.size() < 2) return;
  const std::size_t state_size =
      std::min<std::size_t>(bytes.size() - 2, static_cast<std::uint8_t>(bytes[0]) +
                                                  (256 * static_cast<std::uint8_t>(bytes[1])));
  AvatarDriver driver(kRig);
  if (v1::Avatar avatar; avatar.ParseFromString(std::string(bytes.substr(2, state_size)))) {
    driver.Configure(avatar).IgnoreError();
  }
  v1::PublishTrackingRequest batch;
  if (!batch.ParseFromString(std::string(bytes.substr(2 + state_size)))) return;
  v1::PoseFormat format;
  format.set_include_capsules(true);
  format.set_include_tracking(true);
  v1::PoseFrame pose;
  for (const v1::AvatarFrame& sent : batch.frames()) {
    const bool was_solved = driver.Solve(sent.frame()) == FrameFault::kNone;
    format.set_space(was_solved && sent.frame().time_ns() % 2 == 0 ? v1::POSE_SPACE_RIG
                                                                   : v1::POSE_SPACE_NORMALISED);
    driver.WriteFrame(format, pose);
    RequireFinite(pose);
  }
}

}  // namespace sinew::fuzz
