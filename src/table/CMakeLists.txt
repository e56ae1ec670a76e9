add_library(parzen_table STATIC levels.c names.c read.c table.c)
target_link_libraries(parzen_table PUBLIC parzen_base)
