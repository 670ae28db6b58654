find_package(nlohmann_json CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)

sinew_library(sinew_overrides FOLDERS .
  PUBLIC sinew_convert
  PRIVATE sinew_base absl::strings absl::str_format nlohmann_json::nlohmann_json pugixml::pugixml)
