add_library(parzen_search STATIC plan.c result.c score.c scout.c search.c)
target_link_libraries(parzen_search PUBLIC parzen_engine parzen_cpu parzen_gpu parzen_mpi)
