pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

add_library(parzen_pnn STATIC metric.c problem.c reference.c)
target_link_libraries(parzen_pnn PUBLIC parzen_table PRIVATE PkgConfig::GMP)
