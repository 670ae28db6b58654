#include "formats/overrides/overrides_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <vector>

#include "base/status_macros.h"

namespace sinew {
namespace {

using Json = nlohmann::json;

// The other members of `sinew inspect --json`, so that its report can be edited and passed back.
constexpr auto kReportOnlyKeys =
    std::to_array<std::string_view>({"found_by", "format", "standard", "bind_pose", "measurements",
                                     "helpers", "warnings", "licence"});

template <typename... Parts>
absl::Status Misread(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

std::optional<float> ParseFinite(absl::string_view text) {
  float value = 0;
  return absl::SimpleAtof(text, &value) && std::isfinite(value) ? std::optional(value)
                                                                : std::nullopt;
}

std::optional<Vec3> ParseAxis(const std::string& text) {
  const std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(text), absl::ByAnyChar(" \t\n,:[]"), absl::SkipEmpty());
  Vec3 axis(0);
  for (int i = 0; i < 3; ++i) {
    if (words.size() == 3) {
      axis[i] = ParseFinite(words[i]).value_or(NAN);
    } else if (words.size() == 2 && words[0] == std::string("rotation") + "xyz"[i]) {
      axis[i] = ParseFinite(words[1]).value_or(NAN);
      if (std::abs(axis[i]) != 1) return std::nullopt;
    }
  }
  return std::isnormal(glm::length(axis)) ? std::optional(axis) : std::nullopt;
}

// One role's axis or rest offset, such as side="rotationX:1" or restSide="-90".
absl::Status ReadAxisEntry(Bone bone, const std::string& key, const std::string& value,
                           RigOptions& options) {
  const std::string place = absl::StrCat(key, " of ", std::string(BoneName(bone)));
  for (const Role role : kRoles) {
    RoleAxisOverride& entry = options.axis_overrides[bone][role];
    if (key == RoleName(role)) {
      entry.axis = ParseAxis(value);
      if (entry.axis) return absl::OkStatus();
      return Misread(place, " is '", value,
                     "', not an axis such as rotationX:1, rotationZ:-1 or 0.6 0 0.8");
    }
    if (key == RestName(role)) {
      const std::optional<float> degrees = ParseFinite(value);
      if (!degrees) return Misread(place, " is '", value, "', not a number of degrees");
      entry.rest = glm::radians(*degrees);
      return absl::OkStatus();
    }
  }
  return Misread(place, " is neither a role, such as side, nor a rest offset, such as restSide");
}

absl::Status ReadXmlAxis(const pugi::xml_node& element, RigOptions& options) {
  if (std::string_view(element.name()) != "Axis") {
    return Misread("<BoneAxisMap> holds <Axis> elements, not <", element.name(), ">");
  }
  ASSIGN_OR_RETURN(const Bone bone, ParseBone(element.attribute("bone").value()));
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    if (std::string_view(attribute.name()) == "bone") continue;
    RETURN_IF_FAILED(ReadAxisEntry(bone, attribute.name(), attribute.value(), options));
  }
  return absl::OkStatus();
}

absl::Status ReadXml(const std::string& text, RigOptions& options) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (parsed.status != pugi::status_ok) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, parsed.offset), '\n');
    return Misread("line ", line, " is not XML: ", parsed.description());
  }
  const pugi::xml_node root = document.document_element();
  if (std::string_view(root.name()) != "BoneAxisMap") {
    return Misread("the root element is <", root.name(), ">, not <BoneAxisMap>");
  }
  for (const pugi::xml_node& element : root.children()) {
    RETURN_IF_FAILED(ReadXmlAxis(element, options));
  }
  return absl::OkStatus();
}

absl::Status ReadJsonBone(Bone bone, const Json& node, RigOptions& options) {
  if (!node.is_string())
    return Misread("the node for ", std::string(BoneName(bone)), " is not a string");
  options.bone_overrides[bone] = node.get<std::string>();
  return absl::OkStatus();
}

absl::Status ReadJsonAxes(Bone bone, const Json& entries, RigOptions& options) {
  if (!entries.is_object())
    return Misread("the axes of ", std::string(BoneName(bone)), " are not an object");
  for (const auto& [key, value] : entries.items()) {
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    RETURN_IF_FAILED(ReadAxisEntry(bone, key, text, options));
  }
  return absl::OkStatus();
}

absl::Status ReadJson(const std::string& text, RigOptions& options) {
  constexpr int kDeepest = 8;
  Json document;
  try {
    document = Json::parse(
        text, [](int depth, Json::parse_event_t, Json&) { return depth < kDeepest; }, true, true);
  } catch (const Json::exception& error) {
    const std::string what = error.what();
    return Misread("it is neither JSON nor XML:", what.substr(what.find(']') + 1));
  }
  if (!document.is_object()) return Misread(R"(it is not an object with "bones" or "axes")");
  for (const auto& [key, members] : document.items()) {
    if (std::ranges::count(kReportOnlyKeys, key) > 0) continue;
    if (key != "bones" && key != "axes")
      return Misread("'", key, R"(' is neither "bones" nor "axes")");
    if (!members.is_object())
      return Misread("'", key, "' is not an object with a member for each bone");
    for (const auto& [name, value] : members.items()) {
      ASSIGN_OR_RETURN(const Bone bone, ParseBone(name));
      RETURN_IF_FAILED(key == "bones" ? ReadJsonBone(bone, value, options)
                                      : ReadJsonAxes(bone, value, options));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadOverrides(const std::string& text, RigOptions& options) {
  const std::string trimmed(absl::StripLeadingAsciiWhitespace(text));
  return trimmed.starts_with('<') ? ReadXml(text, options) : ReadJson(text, options);
}

absl::StatusOr<Bone> ParseBone(const std::string& name) {
  if (const std::optional<Bone> bone = BoneFromName(name)) return *bone;
  return Misread("'", name,
                 "' is no canonical bone; they are named like hips, upper_arm_l, forearm_r, "
                 "lower_leg_l and index_1_r");
}

absl::StatusOr<Role> ParseRole(const std::string& name) {
  if (const std::optional<Role> role = RoleFromName(name)) return *role;
  return Misread("'", name, "' is no role; there are turn, side, forward, bend and twist");
}

std::string RestName(Role role) {
  std::string name(RoleName(role));
  name.front() = absl::ascii_toupper(name.front());
  return "rest" + name;
}

std::string AxisText(const Vec3& axis) {
  for (int i = 0; i < 3; ++i) {
    if (std::abs(axis[i]) > 0.9999997F) {
      return absl::StrFormat("rotation%c:%d", "XYZ"[i], axis[i] < 0 ? -1 : 1);
    }
  }
  // Adding zero turns -0 into 0.
  const Vec3 rounded = glm::round(axis * 1e4F) / 1e4F + 0.0F;
  return absl::StrFormat("%g %g %g", rounded.x, rounded.y, rounded.z);
}

}  // namespace sinew
