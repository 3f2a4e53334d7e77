# What `cmake --install` copies: the programs, the libraries with their headers, the schemas, the manual and the CMake
# package.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/meshkiln)

set_target_properties(meshkiln_runtime PROPERTIES EXPORT_NAME runtime)
set_target_properties(meshkiln_shapogfx PROPERTIES EXPORT_NAME shapogfx)
set_target_properties(meshkiln_renderer PROPERTIES EXPORT_NAME renderer)
install(TARGETS meshkiln meshkiln_runtime meshkiln_shapogfx EXPORT meshkiln-targets)
install(TARGETS meshkiln_renderer EXPORT meshkiln-renderer-targets)
install(EXPORT meshkiln-targets NAMESPACE meshkiln:: DESTINATION ${package_dir})
install(EXPORT meshkiln-renderer-targets NAMESPACE meshkiln:: DESTINATION ${package_dir})

install(TARGETS meshkiln-assimp DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/meshkiln)
install(FILES ${PROJECT_BINARY_DIR}/gltf2cpp TYPE BIN)
install(DIRECTORY runtime/include/ base/include/ renderer/include/ TYPE INCLUDE)
install(DIRECTORY compat DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/meshkiln)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/meshkiln)

install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
foreach(program meshkiln gltf2cpp)
  install(FILES ${PROJECT_BINARY_DIR}/meshkiln.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${program}.1)
  install(FILES ${PROJECT_BINARY_DIR}/meshkiln.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME ${program})
endforeach()

configure_package_config_file(cmake/meshkiln-config.cmake.in meshkiln-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(meshkiln-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/meshkiln-config.cmake ${PROJECT_BINARY_DIR}/meshkiln-config-version.cmake
              cmake/meshkiln_add_model.cmake DESTINATION ${package_dir})
