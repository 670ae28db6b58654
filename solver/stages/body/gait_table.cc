#include "solver/stages/body/gait_table.h"

#include "solver/math/scalar.h"

namespace sinew {
namespace {

constexpr int kGaitPaces = 4;
constexpr int kCurveSamples = std::tuple_size_v<GaitCurve>;
// Each pace going forward, then sideways, then backward.
constexpr std::array<GaitRow, std::size_t{3}* kGaitPaces> kGaitRows = {{
#include "solver/stages/body/gait_rows.inc"
}};

void AddRow(const GaitRow& row, float share, GaitRow& sum) {
  for (const auto value : {&GaitRow::pace, &GaitRow::cadence, &GaitRow::duty, &GaitRow::lean}) {
    sum.*value += row.*value * share;
  }
  for (const auto curve : {&GaitRow::progress, &GaitRow::lift, &GaitRow::foot_pitch,
                           &GaitRow::pelvis_yaw, &GaitRow::pelvis_roll}) {
    for (int i = 0; i < kCurveSamples; ++i) (sum.*curve)[i] += (row.*curve)[i] * share;
  }
}

// Catmull and Rom's spline through the samples that `sample` gives.
template <typename Sample>
float SplineAt(float index, const Sample& sample) {
  const int i = static_cast<int>(index);
  const float t = index - static_cast<float>(i);
  const float a = sample(i - 1);
  const float b = sample(i);
  const float c = sample(i + 1);
  const float d = sample(i + 2);
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

}  // namespace

GaitRow GaitAt(float pace, float forward) {
  int slower = 0;
  while (slower < kGaitPaces - 2 && pace > kGaitRows[slower + 1].pace) ++slower;
  const float from = kGaitRows[slower].pace;
  const float faster = Clamp((pace - from) / (kGaitRows[slower + 1].pace - from), 0, 1);
  const int straight = slower + (forward < 0 ? 2 * kGaitPaces : 0);
  const float sideways = 1 - Square(forward);
  GaitRow row;
  for (const auto& [index, share] :
       {std::pair(straight, 1 - sideways), std::pair(slower + kGaitPaces, sideways)}) {
    AddRow(kGaitRows[index], share * (1 - faster), row);
    AddRow(kGaitRows[index + 1], share * faster, row);
  }
  return row;
}

// Mirrored at its ends, a curve starts and ends at rest.
float AlongSwing(const GaitCurve& curve, float share) {
  constexpr int kLast = kCurveSamples - 1;
  return SplineAt(share * kLast,
                  [&](int i) { return curve[kLast - std::abs(kLast - std::abs(i))]; });
}

float AlongStride(const GaitCurve& curve, float phase) {
  return SplineAt(phase * kCurveSamples,
                  [&](int i) { return curve[(i + kCurveSamples) % kCurveSamples]; });
}

}  // namespace sinew
