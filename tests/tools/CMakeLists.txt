sinew_test(tools_test FOLDERS .
  LINK sinew_contact_sheet sinew_import sinew_mannequin PkgConfig::stb
  NEEDS sinew sinew_generate sinew_sheet)
