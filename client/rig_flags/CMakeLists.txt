find_package(nlohmann_json CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)

sinew_library(sinew_rig_flags FOLDERS .
  PUBLIC sinew_command_line sinew_convert
  PRIVATE sinew_import sinew_recording absl::strings absl::str_format nlohmann_json::nlohmann_json
          pugixml::pugixml)
target_link_libraries(sinew PRIVATE sinew_rig_flags)
