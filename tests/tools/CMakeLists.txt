sinew_test(tools_test FOLDERS .
  LINK sinew_contact_sheet sinew_import sinew_mannequin PkgConfig::stb
  NEEDS sinew sinew-demo sinew_generate sinew_sheet)
target_compile_definitions(tools_test PRIVATE SINEW_HAS_PAGE=$<TARGET_EXISTS:node_modules>)
