# meshkiln-physics.so, the only target that links Bullet. meshkiln loads it for --physics on.
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)

add_library(meshkiln-physics MODULE world.cpp)
meshkiln_configure(meshkiln-physics)
set_target_properties(meshkiln-physics PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(meshkiln-physics PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(meshkiln-physics PRIVATE meshkiln::runtime PkgConfig::bullet)
add_dependencies(meshkiln_helpers meshkiln-physics)
