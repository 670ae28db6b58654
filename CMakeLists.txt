cmake_minimum_required(VERSION 3.25)
project(Sinew VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Turns headset and hand tracking into whole-avatar poses, and streams them")

include(cmake/Settings.cmake)
include(cmake/Targets.cmake)
enable_testing()

foreach(part IN ITEMS solver proto client server xr_bridge tools bench tests)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()
