add_library(meshkiln_tasks STATIC)
meshkiln_configure(meshkiln_tasks)
meshkiln_precompile(meshkiln_tasks)
meshkiln_add_tree(meshkiln_tasks EXCEPT api)
meshkiln_join_units(drawing gather manifest overview render run)
meshkiln_join_units(judging diff inspect validate)
meshkiln_join_units(asking convert job options)
target_compile_definitions(meshkiln_tasks PRIVATE MESHKILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(meshkiln_tasks PUBLIC meshkiln_staging)

# Every layer with its own headers, for a project that builds meshkiln itself and extends it, as with an Actor.
add_library(meshkiln_batch INTERFACE)
add_library(meshkiln::batch ALIAS meshkiln_batch)
target_link_libraries(meshkiln_batch INTERFACE meshkiln_tasks meshkiln_base meshkiln_SHARED_libraries)
add_dependencies(meshkiln_batch meshkiln_helpers)

add_library(meshkiln_api OBJECT EXCLUDE_FROM_ALL)
meshkiln_configure(meshkiln_api)
meshkiln_add_folders(meshkiln_api api)
target_compile_definitions(meshkiln_api PRIVATE MESHKILN_VERSION="${PROJECT_VERSION}")
target_include_directories(meshkiln_api PUBLIC include)
target_link_libraries(meshkiln_api PUBLIC meshkiln_tasks)

if(MESHKILN_LIBRARY)
  # The public API alone. Its headers need nothing but the standard library.
  add_library(meshkiln_library SHARED)
  add_library(meshkiln::library ALIAS meshkiln_library)
  meshkiln_configure(meshkiln_library)
  set_target_properties(meshkiln_library PROPERTIES OUTPUT_NAME meshkiln SOVERSION ${PROJECT_VERSION_MAJOR}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
  target_include_directories(meshkiln_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                     $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/base/include>
                                                     $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(meshkiln_library PRIVATE meshkiln_api)
  target_link_options(meshkiln_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map
                                               LINKER:--no-undefined)
  meshkiln_use_libraries(meshkiln_library SHARED)
  add_dependencies(meshkiln_library meshkiln_helpers)
endif()
