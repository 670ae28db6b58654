sinew_program(sinew FOLDERS .
  LINK sinew_daemon_flags sinew_export sinew_import sinew_overwrite sinew_recording sinew_rig_flags
       sinew_token sinew_viewer sinew_vmc absl::strings absl::str_format absl::time)
