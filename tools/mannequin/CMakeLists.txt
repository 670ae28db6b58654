sinew_library(sinew_mannequin FOLDERS .
  PUBLIC sinew_solver
  PRIVATE sinew_glb absl::strings)
target_include_directories(sinew_mannequin PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
# The JSON library compiles far faster unoptimised, and writes only a few kilobytes here.
set_source_files_properties(glb.cc PROPERTIES COMPILE_OPTIONS -O0)
