add_library(parzen_gpu STATIC absent.c)
target_link_libraries(parzen_gpu PUBLIC parzen_engine)
