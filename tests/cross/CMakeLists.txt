# The renderer alone, with its tests, for scripts/check-arm to build for two processors.
cmake_minimum_required(VERSION 3.22)
project(cross LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
add_subdirectory(../.. meshkiln)
target_compile_options(meshkiln_renderer PRIVATE -O2)
find_package(TBB REQUIRED)

add_executable(draw_blob draw_blob.cpp)
target_compile_options(draw_blob PRIVATE -ffp-contract=off)
target_link_libraries(draw_blob PRIVATE meshkiln::renderer)

set(gtest /usr/src/googletest)
file(GLOB tests ../renderer/*_test.cpp)
add_executable(renderer_tests ${tests} ${gtest}/googletest/src/gtest-all.cc ${gtest}/googletest/src/gtest_main.cc
                              ${gtest}/googlemock/src/gmock-all.cc)
target_compile_options(renderer_tests PRIVATE -ffp-contract=off)
target_include_directories(renderer_tests PRIVATE ../.. ${gtest}/googletest ${gtest}/googletest/include
                                                  ${gtest}/googlemock ${gtest}/googlemock/include)
target_link_libraries(renderer_tests PRIVATE meshkiln::renderer TBB::tbb)
