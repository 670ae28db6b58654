find_package(nlohmann_json CONFIG REQUIRED)

sinew_library(sinew_export FOLDERS .
  PUBLIC sinew_convert sinew_recording
  PRIVATE sinew_import sinew_import_common absl::str_format absl::strings
          nlohmann_json::nlohmann_json)
