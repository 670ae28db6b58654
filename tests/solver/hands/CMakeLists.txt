sinew_test(hands_test FOLDERS . LINK sinew_solver sinew_mannequin sinew_import sinew_contact_sheet)
target_sources(hands_test PRIVATE ../body/wearer.cc)
# These run for every node or vertex of every frame, which unoptimised would take most of the time.
set_source_files_properties(../body/wearer.cc figure.cc PROPERTIES COMPILE_OPTIONS -O1)
