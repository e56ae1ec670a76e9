file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(parzen_page STATIC ${sources})
target_link_libraries(parzen_page PUBLIC parzen_report)
