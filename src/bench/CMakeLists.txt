add_library(parzen_bench STATIC bench.c workload.c)
target_link_libraries(parzen_bench PUBLIC parzen_search)
