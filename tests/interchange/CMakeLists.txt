find_package(nlohmann_json CONFIG REQUIRED)

sinew_test(interchange_test FOLDERS .
  LINK sinew_import sinew_import_base sinew_mannequin sinew_vmc absl::strings nlohmann_json::nlohmann_json
  NEEDS sinew sinewd sinew-xr)
if(TARGET node_modules)
  add_dependencies(interchange_test node_modules)
endif()
