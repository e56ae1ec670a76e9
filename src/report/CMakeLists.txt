pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

add_library(parzen_report STATIC
  bench.c devices.c json.c prediction.c result_json.c result_text.c truth.c validation_csv.c
  validation_json.c validation_text.c)
target_link_libraries(parzen_report PUBLIC parzen_bench parzen_study PkgConfig::JANSSON)
