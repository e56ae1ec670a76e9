# `cpack` makes a .deb, which depends on the system's libraries, and a tarball, which carries them.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The Parzen contributors")
set(CPACK_PACKAGE_FILE_NAME parzen-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "Parzen finds the few features that best tell the classes of a small table apart.
It holds the parzen program and the C library with its header.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# CPack's own generator of these two complains about the MPI module, which has no soname.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/shlibs "libparzen 0 parzen (>= ${PROJECT_VERSION})\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/shlibs ${CMAKE_CURRENT_BINARY_DIR}/triggers)
# What is opened or run only when needed, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libsvm3)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "xlsx2csv, ocl-icd-libopencl1 | libopencl1")

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
set(CPACK_PARZEN_LIBDIR ${CMAKE_INSTALL_LIBDIR})
find_library(CPACK_PARZEN_LIBSVM libsvm.so.3)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
