sinew_executable(small_game FOLDERS . LINK OpenXR::openxr_loader)
set_target_properties(small_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
