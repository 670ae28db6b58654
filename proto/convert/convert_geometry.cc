#include "sinew/convert_geometry.h"

namespace sinew {

Vec3 FromProto(const v1::Vector3& message) { return {message.x(), message.y(), message.z()}; }

Quat FromProto(const v1::Quaternion& message) {
  return {message.w(), message.x(), message.y(), message.z()};
}

Transform FromProto(const v1::Transform& message) {
  return {FromProto(message.position()),
          message.has_orientation() ? FromProto(message.orientation()) : kNoRotation};
}

Capsule FromProto(const v1::Capsule& message) {
  return {FromProto(message.start()), FromProto(message.end()), message.radius()};
}

void ToProto(const Vec3& vector, v1::Vector3& message) {
  message.set_x(vector.x);
  message.set_y(vector.y);
  message.set_z(vector.z);
}

void ToProto(const Quat& rotation, v1::Quaternion& message) {
  message.set_x(rotation.x);
  message.set_y(rotation.y);
  message.set_z(rotation.z);
  message.set_w(rotation.w);
}

void ToProto(const Transform& transform, v1::Transform& message) {
  ToProto(transform.position, *message.mutable_position());
  ToProto(transform.orientation, *message.mutable_orientation());
}

void ToProto(const Capsule& capsule, v1::Capsule& message) {
  ToProto(capsule.start, *message.mutable_start());
  ToProto(capsule.end, *message.mutable_end());
  message.set_radius(capsule.radius);
}

}  // namespace sinew
