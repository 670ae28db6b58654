find_package(glm CONFIG REQUIRED GLOBAL)
find_package(absl CONFIG REQUIRED GLOBAL)

sinew_library(sinew_solver
  FOLDERS . input bone_map rig semantic body prior shape equipment fingers
  PUBLIC glm::glm absl::status absl::statusor
  PRIVATE absl::strings absl::str_format)
target_compile_options(sinew_solver PRIVATE -fno-math-errno -fno-trapping-math)

sinew_add_subfolders()
