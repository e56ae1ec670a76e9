find_package(ZLIB REQUIRED)
pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET GLOBAL minizip)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(parzen_table STATIC
  lines.c cells.c number.c separator.c layout.c arff.c workbook.c rows.c
  frame.c bulk.c join.c label.c identifiers.c features.c read.c
  meaning.c levels.c names.c checksum.c subset.c table.c)
target_link_libraries(parzen_table PUBLIC parzen_base PRIVATE ZLIB::ZLIB PkgConfig::MINIZIP ${CSV_LIBRARY})
