add_library(parzen_pnn STATIC problem.c reference.c)
target_link_libraries(parzen_pnn PUBLIC parzen_table)
