
# `make_samples samples` writes the two models again.
add_executable(make_samples)
meshkiln_configure(make_samples)
meshkiln_add_folders(make_samples make)
target_compile_options(make_samples PRIVATE -O0)
target_link_libraries(make_samples PRIVATE meshkiln_pipeline)
meshkiln_use_libraries(make_samples STATIC)

meshkiln_add_model(windmill MODEL windmill.glb)
add_executable(spin_windmill spin_windmill.cpp)
meshkiln_configure(spin_windmill)
target_link_libraries(spin_windmill PRIVATE windmill meshkiln::renderer PkgConfig::stb)

find_package(OpenGL COMPONENTS OpenGL EGL)
if(OpenGL_EGL_FOUND)
  add_executable(draw_blob opengl/draw_blob.cpp)
  meshkiln_configure(draw_blob)
  target_compile_options(draw_blob PRIVATE -O0)
  target_link_libraries(draw_blob PRIVATE meshkiln::runtime OpenGL::OpenGL OpenGL::EGL)
endif()
