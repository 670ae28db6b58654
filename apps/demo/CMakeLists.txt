sinew_program(sinew-demo FOLDERS .
  LINK sinew_base sinew_client sinew_command_line sinew_convert sinew_import sinew_recording
       absl::strings absl::str_format)
add_dependencies(sinew-demo sinewd sinew)
