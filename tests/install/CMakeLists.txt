# Someone else's project, for scripts/check-install. It fetches meshkiln from GIT_URL, or else finds it installed.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(meshkiln GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(meshkiln)
else()
  find_package(meshkiln 1 REQUIRED COMPONENTS renderer)
endif()

add_executable(use_runtime use_runtime.cpp)
target_link_libraries(use_runtime PRIVATE meshkiln::runtime)

if(NOT RUNTIME_ONLY)
  meshkiln_add_model(windmill MODEL windmill.glb)
  add_executable(use_renderer use_renderer.cpp)
  target_link_libraries(use_renderer PRIVATE windmill meshkiln::renderer)
endif()
