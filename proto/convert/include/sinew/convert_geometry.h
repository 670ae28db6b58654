#ifndef SINEW_CONVERT_GEOMETRY_H_
#define SINEW_CONVERT_GEOMETRY_H_

#include "sinew/geometry.h"
#include "sinew/v1/geometry.pb.h"

namespace sinew {

// Values are copied as they are: the solver decides what is valid.
Vec3 FromProto(const v1::Vector3& message);
Quat FromProto(const v1::Quaternion& message);
Transform FromProto(const v1::Transform& message);  // No rotation if it has no orientation.
Capsule FromProto(const v1::Capsule& message);

void ToProto(const Vec3& vector, v1::Vector3& message);
void ToProto(const Quat& rotation, v1::Quaternion& message);
void ToProto(const Transform& transform, v1::Transform& message);
void ToProto(const Capsule& capsule, v1::Capsule& message);

}  // namespace sinew

#endif  // SINEW_CONVERT_GEOMETRY_H_
