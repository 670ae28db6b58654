#ifndef SINEW_TESTS_FORMATS_IMPORT_FIGURE_TEXT_H_
#define SINEW_TESTS_FORMATS_IMPORT_FIGURE_TEXT_H_

// What the figure's writers share.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>
#include <string>

#include "solver/math/matrix.h"
#include "tests/formats/import/figure.h"

namespace sinew::test {

inline int JointCount() { return static_cast<int>(Figure().size()); }

inline std::string Listed(const Vec3& vector, const char* separator = ",") {
  return absl::StrCat(vector.x, separator, vector.y, separator, vector.z);
}

inline std::string Listed(const glm::mat4& matrix, const char* separator) {
  return absl::StrJoin(std::span(glm::value_ptr(matrix), 16), separator);
}

inline glm::mat4 MatrixOf(const Transform& transform, float units_per_metre = 1) {
  return ComposeMatrix(transform.position * units_per_metre, transform.orientation);
}

inline Quat AboutX(float degrees) { return glm::angleAxis(glm::radians(degrees), Vec3(1, 0, 0)); }

}  // namespace sinew::test

#endif  // SINEW_TESTS_FORMATS_IMPORT_FIGURE_TEXT_H_
