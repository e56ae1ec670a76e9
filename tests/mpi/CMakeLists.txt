parzen_test(mpi_share SOURCES share.c LIBRARIES parzen_mpi)

add_executable(test_mpi_ranks cards.c ranks.c)
target_link_libraries(test_mpi_ranks PRIVATE test_tables)
add_executable(cluster_scaling ${PROJECT_SOURCE_DIR}/bench/cluster_scaling.c)
target_link_libraries(cluster_scaling PRIVATE parzen_search)

find_program(MPIRUN NAMES mpirun.openmpi mpirun)
# Open MPI stays on this machine, whoever runs it and however few its cores. It frees little of what it
# allocates, so ranks.c watches the heap in place of the leak check.
set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  OMPI_MCA_oob_tcp_if_include=lo ASAN_OPTIONS=detect_leaks=0)
set(launch ${MPIRUN} --host localhost --oversubscribe --bind-to none --timeout 200)

function(mpi_test name)
  if(MPIRUN AND TARGET parzen-mpi)
    add_test(NAME mpi_${name} COMMAND ${ARGN})
  else()
    add_test(NAME mpi_${name} COMMAND sh -c "exit 77")
  endif()
  set_tests_properties(mpi_${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

mpi_test(ranks ${launch} -n 3 $<TARGET_FILE:test_mpi_ranks>)
mpi_test(command ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:parzen> ${PROJECT_SOURCE_DIR}/config ${launch})
