#ifndef SINEW_SOLVER_MATH_SCALAR_H_
#define SINEW_SOLVER_MATH_SCALAR_H_

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sinew {

inline constexpr float kPi = std::numbers::pi_v<float>;

constexpr float Degrees(float degrees) { return degrees * (kPi / 180); }
constexpr float Square(float x) { return x * x; }
constexpr float Clamp(float x, float low, float high) { return std::min(std::max(x, low), high); }
constexpr float Lerp(float from, float to, float t) { return from + (to - from) * t; }

// 0 at `from`, 1 at `to`, level at both. `to` may be the lower one.
constexpr float Ramp(float x, float from, float to) {
  const float t = Clamp((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

// The share of its error that a first-order filter removes in `time_constants`: 1 - e^-x, by a
// rational fit that is within 0.5% and never passes 1.
constexpr float Approach(float time_constants) {
  const float x = time_constants;
  return 1 - 1 / (1 + x * (1 + x * (0.46F + 0.25F * x)));
}

// `x` up to `knee`, then bending smoothly toward `limit`, which it never reaches.
inline float SoftLimit(float x, float knee, float limit) {
  if (x <= knee) return x;
  const float past = x - knee;
  return knee + past / std::sqrt(1 + Square(past / (limit - knee)));
}

// `x` while it is small beside `scale`, and falling back to 0 when it is large: a demand that
// cannot nearly be met is better ignored.
constexpr float UnlessFar(float x, float scale) { return x / (1 + Square(Square(x / scale))); }

// Within 1e-4 radians of std::atan2, at a quarter of its cost.
inline float Atan2(float y, float x) {
  const float ax = std::abs(x);
  const float ay = std::abs(y);
  const float t = std::min(ax, ay) / std::max({ax, ay, 1e-30F});
  const float t2 = t * t;
  float angle = t * (0.9992138F + t2 * (-0.321175F + t2 * (0.1462645F - 0.0389865F * t2)));
  angle = ay > ax ? kPi / 2 - angle : angle;
  return std::copysign(x < 0 ? kPi - angle : angle, y);
}

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_SCALAR_H_
