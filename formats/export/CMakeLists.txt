sinew_library(sinew_export FOLDERS .
  PUBLIC sinew_convert sinew_recording
  PRIVATE sinew_glb sinew_import sinew_import_common absl::str_format absl::strings)
