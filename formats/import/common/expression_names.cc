#include "formats/import/common/expression_names.h"

#include <algorithm>
#include <array>

namespace sinew::import {
namespace {

struct PresetExpression {
  std::string_view vrm0;
  std::string_view vrm1;
};

constexpr auto kPresetExpressions = std::to_array<PresetExpression>({{"Joy", "happy"},
                                                                     {"Angry", "angry"},
                                                                     {"Sorrow", "sad"},
                                                                     {"Fun", "relaxed"},
                                                                     {"Surprised", "surprised"},
                                                                     {"Neutral", "neutral"},
                                                                     {"A", "aa"},
                                                                     {"I", "ih"},
                                                                     {"U", "ou"},
                                                                     {"E", "ee"},
                                                                     {"O", "oh"},
                                                                     {"Blink", "blink"},
                                                                     {"Blink_L", "blinkLeft"},
                                                                     {"Blink_R", "blinkRight"},
                                                                     {"LookUp", "lookUp"},
                                                                     {"LookDown", "lookDown"},
                                                                     {"LookLeft", "lookLeft"},
                                                                     {"LookRight", "lookRight"}});

}  // namespace

std::string Vrm0ExpressionName(std::string_view name) {
  const auto* preset = std::ranges::find(kPresetExpressions, name, &PresetExpression::vrm1);
  return std::string(preset == kPresetExpressions.end() ? name : preset->vrm0);
}

std::string Vrm1ExpressionName(std::string_view name) {
  const auto* preset = std::ranges::find(kPresetExpressions, name, &PresetExpression::vrm0);
  return std::string(preset == kPresetExpressions.end() ? name : preset->vrm1);
}

bool IsVrm1PresetExpression(std::string_view name) {
  return std::ranges::count(kPresetExpressions, name, &PresetExpression::vrm1) > 0;
}

}  // namespace sinew::import
