find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED GLOBAL COMPONENTS Crypto)
find_path(SINEW_JWT_INCLUDE_DIR jwt/jwt.hpp REQUIRED)

sinew_library(sinew_token FOLDERS .
  PUBLIC absl::status absl::statusor
  PRIVATE sinew_base absl::strings nlohmann_json::nlohmann_json OpenSSL::Crypto)
target_include_directories(sinew_token SYSTEM PRIVATE "${SINEW_JWT_INCLUDE_DIR}")
# The JSON templates compile in half the time unoptimised, and run once for each call.
target_compile_options(sinew_token PRIVATE -O0)
