find_package(Protobuf REQUIRED GLOBAL)

add_subdirectory(messages)
add_subdirectory(convert)
add_subdirectory(token)
