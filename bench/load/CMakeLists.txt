sinew_program(sinew_load FOLDERS .
  LINK sinew_client sinew_command_line sinew_convert sinew_import sinew_mannequin sinew_transport
       gRPC::grpc++ absl::str_format)
add_dependencies(sinew_load sinewd)
