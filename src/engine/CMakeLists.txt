pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

add_library(parzen_engine STATIC audit.c devices.c dispatch.c pool.c ranking.c schedule.c space.c sweep.c)
target_include_directories(parzen_engine PUBLIC ${PROJECT_SOURCE_DIR}/cl)
target_link_libraries(parzen_engine PUBLIC parzen_pnn PRIVATE PkgConfig::GMP)
