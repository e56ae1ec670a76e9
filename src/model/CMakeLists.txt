find_package(ZLIB REQUIRED)
pkg_check_modules(MODEL_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

add_library(parzen_model STATIC
  model.c probe.c train.c description.c file.c predictor.c columns.c feed.c tally.c stream.c)
target_link_libraries(parzen_model PUBLIC parzen_study PkgConfig::MODEL_JANSSON PRIVATE parzen_image ZLIB::ZLIB)
