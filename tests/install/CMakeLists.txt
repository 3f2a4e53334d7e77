# Someone else's project, for scripts/check-install. It fetches meshkiln from GIT_URL, or else finds it installed.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(meshkiln GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(meshkiln)
else()
  find_package(meshkiln 1 REQUIRED COMPONENTS renderer library)
endif()

add_executable(use_runtime use_runtime.cpp)
target_link_libraries(use_runtime PRIVATE meshkiln::runtime)

if(NOT RUNTIME_ONLY)
  meshkiln_add_model(windmill MODEL windmill.glb)
  add_executable(use_renderer use_renderer.cpp)
  target_link_libraries(use_renderer PRIVATE windmill meshkiln::renderer)

  add_executable(use_library use_library.cpp)
  target_compile_definitions(use_library PRIVATE WINDMILL="${CMAKE_CURRENT_SOURCE_DIR}/windmill.glb")
  target_link_libraries(use_library PRIVATE meshkiln::library)
  add_library(plugin MODULE use_library.cpp)
  target_compile_definitions(plugin PRIVATE WINDMILL="")
  target_link_libraries(plugin PRIVATE meshkiln::library)
endif()

if(GIT_URL AND NOT RUNTIME_ONLY)
  add_executable(use_actor use_actor.cpp)
  target_link_libraries(use_actor PRIVATE meshkiln::batch)
endif()
