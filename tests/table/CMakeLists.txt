add_executable(show_table show.c)
target_link_libraries(show_table PRIVATE parzen_table)

add_library(table_fixture STATIC fixture.c)
find_package(ZLIB REQUIRED)
target_include_directories(table_fixture PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(table_fixture PUBLIC parzen_table ZLIB::ZLIB)

foreach(name formats roles large fuzz)
  parzen_test(table_${name} SOURCES ${name}.c LIBRARIES table_fixture)
endforeach()
parzen_test(table_scores SOURCES scores.c LIBRARIES table_fixture parzen_pnn)
parzen_test(table_workbook SOURCES workbook.c LIBRARIES table_fixture PkgConfig::MINIZIP)
