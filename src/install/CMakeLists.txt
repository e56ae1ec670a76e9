include(GNUInstallDirs)

foreach(file parzen.1 parzen.bash)
  add_custom_command(OUTPUT ${file} DEPENDS parzen generate.sh help.awk ${file}.awk ${file}.in
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/generate.sh $<TARGET_FILE:parzen> ${file})
endforeach()
add_custom_target(parzen_manual ALL DEPENDS parzen.1 parzen.bash)

install(TARGETS parzen)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/parzen.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/parzen.bash RENAME parzen
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# These stay together, as they link to each other.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/config ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/parzen
  PATTERN *-results EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
  DESTINATION ${CMAKE_INSTALL_DATADIR}/parzen)

# A wheel has its library inside the Python package.
if(NOT SKBUILD)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
  include(library.cmake)
  include(packages.cmake)
endif()
