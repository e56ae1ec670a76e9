add_library(parzen_mpi STATIC cluster.c letter.c parcel.c post.c remote.c server.c share.c survey.c)
target_link_libraries(parzen_mpi PUBLIC parzen_engine PRIVATE ${CMAKE_DL_LIBS})

# Only this module links MPI. cluster.c looks for it in libexec/parzen.
option(PARZEN_MPI "Build the module for clusters when MPI is found" ON)
if(PARZEN_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT PARZEN_MPI OR NOT MPI_C_FOUND)
  message(STATUS "No clusters: they need MPI")
  return()
endif()
add_library(parzen-mpi MODULE wire.c)
target_link_libraries(parzen-mpi PRIVATE MPI::MPI_C PkgConfig::GLIB)
set_target_properties(parzen-mpi PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/libexec/parzen>)
add_dependencies(parzen_mpi parzen-mpi)
install(TARGETS parzen-mpi LIBRARY DESTINATION libexec/parzen)
