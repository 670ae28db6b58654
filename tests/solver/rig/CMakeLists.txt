find_package(nlohmann_json CONFIG REQUIRED)

sinew_test(rig_test FOLDERS .
  LINK sinew_solver sinew_mannequin sinew_import absl::strings nlohmann_json::nlohmann_json)
