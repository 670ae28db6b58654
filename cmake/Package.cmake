# `cpack -G DEB` makes two Debian packages, `sinew` and `libsinew-dev`.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sinew project" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME sinew)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS haproxy)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
    "The daemon, the command, the OpenXR bridge with its layer, and the C libraries.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libsinew-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers, static libraries and CMake files.")
# gRPC's CMake files insist on its protoc plugins.
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "sinew (= ${PROJECT_VERSION})"
       libabsl-dev libglm-dev libgrpc++-dev libhwy-dev libprotobuf-dev libssl-dev protobuf-compiler
       protobuf-compiler-grpc)

include(CPack)
