pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(parzen_report STATIC ${sources})
target_link_libraries(parzen_report PUBLIC parzen_bench parzen_study PkgConfig::JANSSON)
