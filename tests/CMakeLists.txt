find_package(GTest REQUIRED)
include(GoogleTest)

add_library(meshkiln_test_support STATIC)
meshkiln_configure(meshkiln_test_support)
meshkiln_add_folders(meshkiln_test_support support)
target_compile_definitions(meshkiln_test_support PRIVATE MESHKILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                         MESHKILN_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(meshkiln_test_support PRIVATE -O0)
target_link_libraries(meshkiln_test_support PUBLIC meshkiln_tasks GTest::gmock GTest::gtest_main)

# One program, of the folders that hold *_test.cpp files. Unoptimised, as compiling them is the cost.
file(GLOB_RECURSE test_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES test_folders)
set(MESHKILN_TEST_FOLDERS "." CACHE STRING "A regular expression for the folders of tests to build")
list(FILTER test_folders INCLUDE REGEX "${MESHKILN_TEST_FOLDERS}")

add_executable(meshkiln_tests)
meshkiln_configure(meshkiln_tests)
meshkiln_precompile(meshkiln_tests <gmock/gmock.h>)
meshkiln_add_folders(meshkiln_tests ${test_folders})
meshkiln_join_units(pipeline pipeline runtime)
meshkiln_join_units(tasks cli staging tasks)
meshkiln_join_units(convert tasks/convert)
meshkiln_join_units(base base fuzz)
target_compile_options(meshkiln_tests PRIVATE -O0)
target_link_libraries(meshkiln_tests PRIVATE meshkiln_test_support meshkiln_api)
meshkiln_use_libraries(meshkiln_tests STATIC)
add_dependencies(meshkiln_tests meshkiln spin_windmill)

meshkiln_add_model(fresh MODEL fixtures/version1/frozen.mkb)
meshkiln_add_model(fresh_shapogfx MODEL fixtures/version1/frozen.mkb OPTIONS --target shapogfx --no-clips)
target_link_libraries(meshkiln_tests PRIVATE fresh fresh_shapogfx meshkiln::shapogfx)

gtest_discover_tests(meshkiln_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

if(MESHKILN_LIBRARY)
  add_executable(use_actor install/use_actor.cpp)
  target_compile_options(use_actor PRIVATE -O0)
  target_link_libraries(use_actor PRIVATE meshkiln::batch)
  add_test(NAME Builds.TheActorRecipe COMMAND use_actor)
endif()
if(TARGET meshkiln_python)
  add_test(NAME Builds.ThePythonModule
           COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/python/module_test.py $<TARGET_FILE:meshkiln>)
  set_tests_properties(Builds.ThePythonModule PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

if(MESHKILN_FUZZ)
  add_subdirectory(fuzz)
endif()
