find_package(nlohmann_json CONFIG REQUIRED)

sinew_library(sinew_glb FOLDERS . PUBLIC sinew_solver nlohmann_json::nlohmann_json)
