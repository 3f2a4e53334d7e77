# The Debian package that the `package` target makes of what cmake/install.cmake installs.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The meshkiln authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
Validates 3D models, converts them to const C++ headers or blobs, and renders
stills, clips and turntables. Includes the C++ runtime, a C++ library with a
CMake package, and a Python module.]])
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Libraries that are loaded only when a run needs them, which dpkg-shlibdeps cannot see.
if(EXISTS ${MESHKILN_EMBREE_HEADERS}/embree4)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libembree4-4, libtiff6")
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libembree3-3, libtiff6")
endif()
# For video, for the Python module, and for linking meshkiln::renderer.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, python3-numpy, libhwy-dev, libtbb-dev")
include(CPack)
