add_library(parzen_base STATIC error.c grid.c helper.c observer.c options.c output.c parallel.c text.c)
target_include_directories(parzen_base PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(parzen_base PRIVATE PZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(parzen_base PUBLIC PkgConfig::GLIB m PRIVATE ${CMAKE_DL_LIBS})
