# Each folder is a static library that names the layers and packages it uses, all of them above it here.
foreach(folder base table image pnn engine backend/cpu backend/gpu backend/mpi search bench study model report page experiment)
  add_subdirectory(${folder})
  get_filename_component(layer ${folder} NAME)
  list(APPEND PARZEN_LAYERS parzen_${layer})
endforeach()

# The shared library exports what parzen.h declares. The program links the layers directly, to start sooner.
add_library(libparzen SHARED parzen.h)
target_link_libraries(libparzen PRIVATE -Wl,--whole-archive ${PARZEN_LAYERS} -Wl,--no-whole-archive)
target_include_directories(libparzen INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(libparzen PROPERTIES
  LINKER_LANGUAGE C OUTPUT_NAME parzen VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(cli)
