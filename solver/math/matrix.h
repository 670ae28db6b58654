#ifndef SINEW_SOLVER_MATH_MATRIX_H_
#define SINEW_SOLVER_MATH_MATRIX_H_

// Needs only GLM, so that the client library can use it without the solver.

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

namespace sinew {

// Scales, then rotates, then translates.
inline glm::mat4 ComposeMatrix(const glm::vec3& translation, const glm::quat& rotation,
                               const glm::vec3& scale = glm::vec3(1)) {
  glm::mat4 matrix = glm::mat4_cast(rotation);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
  matrix[3] = glm::vec4(translation, 1);
  return matrix;
}

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_MATRIX_H_
