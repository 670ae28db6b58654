find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Tests compile in half the time unoptimised, and the code that they test is still optimised.
add_compile_options(-O0)

sinew_library(sinew_test_support FOLDERS support PUBLIC GTest::gtest sinew_base)

set_source_files_properties(support/paths.cc PROPERTIES COMPILE_DEFINITIONS
  "SINEW_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";SINEW_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

find_program(SINEW_SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
add_test(NAME LayerLint
         COMMAND "${SINEW_SYSTEM_PYTHON}" -B -m unittest discover -p *_test.py
                 -s "${CMAKE_CURRENT_SOURCE_DIR}/.ci"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/.ci")

sinew_add_subfolders()
