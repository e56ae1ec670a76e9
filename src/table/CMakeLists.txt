add_library(parzen_table STATIC table.c)
target_link_libraries(parzen_table PUBLIC parzen_base)
