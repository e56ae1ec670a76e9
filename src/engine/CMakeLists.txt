pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

add_library(parzen_engine STATIC
  space.c ranking.c sweep.c audit.c spot.c
  devices.c errand.c worker.c pool.c schedule.c shift.c dispatch.c
  record.c fingerprint.c checkpoint_file.c checkpoint.c)
target_include_directories(parzen_engine PUBLIC ${PROJECT_SOURCE_DIR}/cl)
target_link_libraries(parzen_engine PUBLIC parzen_pnn PRIVATE PkgConfig::GMP)
