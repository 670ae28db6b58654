#ifndef SINEW_FORMATS_IMPORT_COMMON_EXPRESSION_NAMES_H_
#define SINEW_FORMATS_IMPORT_COMMON_EXPRESSION_NAMES_H_

#include <string>
#include <string_view>

namespace sinew::import {

// VRM renamed its preset expressions in 1.0: "Joy" became "happy". Each of these takes either name
// of a preset, and returns any other name as it is.
std::string Vrm0ExpressionName(std::string_view name);
std::string Vrm1ExpressionName(std::string_view name);

bool IsVrm1PresetExpression(std::string_view name);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_EXPRESSION_NAMES_H_
