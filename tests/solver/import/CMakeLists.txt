find_package(nlohmann_json CONFIG REQUIRED)
find_package(LibLZMA REQUIRED)

sinew_test(import_test FOLDERS .
  LINK sinew_import sinew_import_readers absl::str_format absl::strings LibLZMA::LibLZMA
       nlohmann_json::nlohmann_json)
