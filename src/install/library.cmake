# The shared library, its header, and the files by which pkg-config and CMake find them under any prefix.
include(CMakePackageConfigHelpers)

set_target_properties(libparzen PROPERTIES EXPORT_NAME parzen)
install(TARGETS libparzen EXPORT parzen INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/src/parzen.h TYPE INCLUDE)

install(EXPORT parzen NAMESPACE parzen:: FILE parzen-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/parzen)
write_basic_package_version_file(parzen-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/parzen-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/parzen)

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(parzen.pc.in parzen.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/parzen.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
