add_library(meshkiln_runtime INTERFACE)
add_library(meshkiln::runtime ALIAS meshkiln_runtime)
target_include_directories(meshkiln_runtime INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(meshkiln_runtime INTERFACE cxx_std_17)
