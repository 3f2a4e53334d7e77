# The Debian package that the `package` target makes of what cmake/install.cmake installs.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The meshkiln authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
Validates 3D models, converts them to const C++ headers or blobs, and renders
stills, clips and turntables. Includes the C++ runtime and a CMake package.]])
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libhwy-dev, libtbb-dev")  # For video, and for linking meshkiln::renderer.
include(CPack)
