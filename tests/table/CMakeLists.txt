add_executable(show_table show.c)
target_link_libraries(show_table PRIVATE parzen_table)
