# Inside another project, the runtime needs nothing, and the rest is built only when it is used: the renderer by linking
# it, the program by meshkiln_add_model().

find_package(hwy QUIET)
find_package(TBB QUIET)
if(hwy_FOUND AND TBB_FOUND)
  add_subdirectory(renderer EXCLUDE_FROM_ALL)
else()
  # CMake names the unknown target in an error, but only to a project that links the renderer.
  add_library(meshkiln::renderer INTERFACE IMPORTED GLOBAL)
  target_link_libraries(meshkiln::renderer INTERFACE meshkiln::renderer_needs_libhwy-dev_and_libtbb-dev)
endif()
