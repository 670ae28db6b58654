sinew_add_subfolders()

sinew_test(xr_bridge_test FOLDERS .
  LINK sinew_convert sinew_mannequin sinew_recording absl::strings OpenXR::headers
  NEEDS sinew sinewd sinew-xr scripted_runtime small_game)
