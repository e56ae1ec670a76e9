if(SKBUILD)
  # A wheel holds no links, so the package gets the file itself.
  install(FILES $<TARGET_FILE:libparzen> DESTINATION ${SKBUILD_PLATLIB_DIR}/parzen RENAME libparzen.so)
  return()
endif()

# The package over this build's library, for PYTHONPATH=BUILD/python.
set(package ${PROJECT_BINARY_DIR}/python/parzen)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS parzen/*.py)
foreach(target ${modules} ${PROJECT_BINARY_DIR}/libparzen.so)
  get_filename_component(name ${target} NAME)
  file(CREATE_LINK ${target} ${package}/${name} SYMBOLIC)
endforeach()
