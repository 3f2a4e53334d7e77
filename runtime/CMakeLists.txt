add_library(meshkiln_runtime INTERFACE)
add_library(meshkiln::runtime ALIAS meshkiln_runtime)
target_include_directories(meshkiln_runtime INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(meshkiln_runtime INTERFACE cxx_std_17)

# Answers for ShapoGFX's own headers, so it is never on the include path unasked.
add_library(meshkiln_shapogfx INTERFACE)
add_library(meshkiln::shapogfx ALIAS meshkiln_shapogfx)
target_include_directories(meshkiln_shapogfx INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compat>
                                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/meshkiln/compat>)
target_link_libraries(meshkiln_shapogfx INTERFACE meshkiln_runtime)
