sinew_test(cli_test FOLDERS cli demo LINK sinew_convert sinew_mannequin sinew_recording sinew_test_fixtures
  sinew_test_readers absl::str_format NEEDS sinew sinewd sinew-demo)
target_sources(cli_test PRIVATE ../../apps/cli/progress_bar.cc ../../apps/demo/tracking_loop.cc)
target_compile_definitions(cli_test PRIVATE SINEW_HAS_PAGE=$<TARGET_EXISTS:node_modules>)

sinew_test(vmc_test FOLDERS vmc
  LINK sinew_import_common sinew_mannequin sinew_test_readers sinew_vmc NEEDS sinew sinewd sinew-xr)

sinew_add_subfolders()
