find_package(Protobuf REQUIRED GLOBAL)

add_subdirectory(messages)
if(SINEW_BUILD_PROGRAMS)
  add_subdirectory(convert)
endif()
