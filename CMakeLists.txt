cmake_minimum_required(VERSION 3.22)
project(meshkiln VERSION 1.0.0 DESCRIPTION "Asset pipeline and batch renderer for machines with no GPU" LANGUAGES CXX)

option(MESHKILN_TESTS "Build the tests, samples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MESHKILN_UNITY "Compile each source folder as one unit, which is several times faster" ON)
option(MESHKILN_WERROR "Treat compiler warnings as errors" OFF)
set(MESHKILN_SANITIZE "" CACHE STRING "Value for -fsanitize=")

include(GNUInstallDirs)
include(cmake/meshkiln_add_model.cmake)
add_subdirectory(runtime)
if(CMAKE_CROSSCOMPILING AND NOT PROJECT_IS_TOP_LEVEL)
  return()  # Firmware takes only the runtime, and converts with a meshkiln of the build machine.
endif()

include(cmake/targets.cmake)
add_subdirectory(pipeline)
add_subdirectory(renderer)
add_subdirectory(batch)
add_subdirectory(cli)
include(cmake/install.cmake)
add_subdirectory(worker)

if(MESHKILN_TESTS)
  enable_testing()
  add_subdirectory(samples)
  add_subdirectory(tests)
endif()
